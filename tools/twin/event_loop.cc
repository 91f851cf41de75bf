#include "tools/twin/event_loop.h"

// These are slow to compile, so no other file includes them.
#include <fmt/core.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include "tools/twin/addresses.h"

namespace raftsim::twin {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kLargestReply = std::uint64_t{1} << 30U;

}  // namespace

class EventLoop::Sockets {
 public:
  void wait_until(Clock::time_point limit) {
    io_.run_one_until(limit);
    io_.poll();
  }

  // False if there were none.
  bool run_callbacks() {
    const std::vector<std::function<void()>> callbacks = std::exchange(ready_, {});
    for (const std::function<void()>& callback : callbacks) callback();
    return !callbacks.empty();
  }

  void drop_connections(Slot member) { idle_.erase(member); }

  void read(Descriptor input, OnData on_data) {
    read_on(std::make_shared<Pipe>(Pipe{asio::posix::stream_descriptor(io_, input.release()), std::move(on_data)}));
  }

  void post(Slot member, std::string request, Duration timeout, OnReply on_reply) {
    const auto exchange = std::make_shared<Exchange>(io_, member, std::move(request), std::move(on_reply));
    exchange->deadline.expires_after(timeout);
    exchange->deadline.async_wait([this, exchange](const error_code& cancelled) {
      if (!cancelled) finish(*exchange, absl::DeadlineExceededError(kDeadlineExceeded));
    });
    if (auto kept = idle_.extract(member)) {
      exchange->socket = std::move(kept.mapped());
      return send(exchange);
    }
    exchange->socket.async_connect(
        {asio::ip::make_address_v4(address_of(member)), kClientPort}, [this, exchange](const error_code& error) {
          error ? finish(*exchange, absl::UnavailableError(error.message())) : send(exchange);
        });
  }

 private:
  struct Pipe {
    asio::posix::stream_descriptor input;
    OnData on_data;
    std::array<char, 16384> buffer{};
  };

  struct Exchange {
    Exchange(asio::io_context& io, Slot to, std::string text, OnReply then)
        : member(to), request(std::move(text)), on_reply(std::move(then)), socket(io), deadline(io) {
      reply.body_limit(kLargestReply);
    }

    Slot member;
    std::string request;
    OnReply on_reply;
    tcp::socket socket;
    asio::steady_timer deadline;
    boost::beast::flat_buffer buffer;
    http::response_parser<http::string_body> reply;
  };

  void read_on(const std::shared_ptr<Pipe>& pipe) {
    pipe->input.async_read_some(asio::buffer(pipe->buffer), [this, pipe](const error_code& error, std::size_t size) {
      ready_.emplace_back([pipe, data = std::string(pipe->buffer.data(), size)] { pipe->on_data(data); });
      if (!error) read_on(pipe);
    });
  }

  void send(const std::shared_ptr<Exchange>& exchange) {
    const auto on_read = [this, exchange](const error_code& error, std::size_t /*size*/) {
      finish(*exchange, error ? absl::UnavailableError(error.message()) : absl::OkStatus());
    };
    // A connection that cannot be written to cannot be read either, and the read says why.
    asio::async_write(exchange->socket, asio::buffer(exchange->request),
                      [exchange, on_read](const error_code& /*error*/, std::size_t /*size*/) {
                        http::async_read(exchange->socket, exchange->buffer, exchange->reply, on_read);
                      });
  }

  void finish(Exchange& exchange, const absl::Status& outcome) {
    if (!exchange.on_reply) return;
    exchange.deadline.cancel();
    std::string body;
    if (outcome.ok()) body = std::move(exchange.reply.get().body());
    if (outcome.ok() && exchange.reply.keep_alive()) {
      idle_.emplace(exchange.member, std::move(exchange.socket));
    } else {
      exchange.socket.close();
    }
    ready_.emplace_back([on_reply = std::exchange(exchange.on_reply, nullptr), outcome, body = std::move(body)] {
      on_reply(outcome, body);
    });
  }

  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> keeps_waiting_{io_.get_executor()};
  std::multimap<Slot, tcp::socket> idle_;
  std::vector<std::function<void()>> ready_;  // Callbacks that wait for the agenda to catch up.
};

EventLoop::EventLoop() : sockets_(std::make_unique<Sockets>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::start_clock() { clock_started_ = Clock::now(); }

void EventLoop::ring_due_alarms(const std::function<bool()>& is_done) {
  const Instant now =
      kStartOfRun +
      (clock_started_ ? std::chrono::duration_cast<Duration>(Clock::now() - *clock_started_) : Duration{});
  while (agenda_.next_time() <= now && !is_done()) agenda_.ring_next();
  if (!is_done()) agenda_.advance_to(now);
}

bool EventLoop::run_until(const std::function<bool()>& is_done, std::optional<Duration> longest) {
  const Clock::time_point limit = longest ? Clock::now() + *longest : Clock::time_point::max();
  while (true) {
    ring_due_alarms(is_done);
    if (is_done()) return true;
    if (Clock::now() >= limit) return false;
    if (sockets_->run_callbacks()) continue;
    const bool has_alarm = clock_started_ && agenda_.next_time() != kNever;
    sockets_->wait_until(has_alarm ? std::min(limit, *clock_started_ + (agenda_.next_time() - kStartOfRun)) : limit);
  }
}

void EventLoop::read(Descriptor input, OnData on_data) { sockets_->read(std::move(input), std::move(on_data)); }

void EventLoop::post(Slot member, const std::string& path, const std::string& body, Duration timeout,
                     OnReply on_reply) {
  sockets_->post(member,
                 fmt::format("POST {} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{}", path, address_of(member),
                             body.size(), body),
                 timeout, std::move(on_reply));
}

void EventLoop::drop_connections(Slot member) { sockets_->drop_connections(member); }

}  // namespace raftsim::twin
