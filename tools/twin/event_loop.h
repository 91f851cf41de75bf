#pragma once

#include <absl/status/status.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "model/base/ids.h"
#include "sim/engine/agenda.h"
#include "tools/twin/descriptor.h"

namespace raftsim::twin {

// The text with which etcd's own client gives up.
inline constexpr const char* kDeadlineExceeded = "context deadline exceeded";

// Drives an agenda from the wall clock, and waits for pipes and HTTP replies meanwhile. Every callback
// finds the agenda at the present moment.
class EventLoop {
 public:
  // Empty at the end of the input.
  using OnData = std::function<void(std::string_view)>;
  // The status tells only whether a reply came.
  using OnReply = std::function<void(const absl::Status&, const std::string& body)>;

  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  engine::Agenda& agenda() { return agenda_; }
  // Until then the agenda stands at the start of the run.
  void start_clock();
  // False if the wait ran out first.
  bool run_until(const std::function<bool()>& is_done, std::optional<Duration> longest = std::nullopt);

  void read(Descriptor input, OnData on_data);
  // To a member's client port, on a connection that is kept for the next request.
  void post(Slot member, const std::string& path, const std::string& body, Duration timeout, OnReply on_reply);
  void drop_connections(Slot member);

 private:
  class Sockets;

  void ring_due_alarms(const std::function<bool()>& is_done);

  engine::Agenda agenda_;
  std::optional<std::chrono::steady_clock::time_point> clock_started_;
  std::unique_ptr<Sockets> sockets_;
};

// Lets an object's callbacks lapse when it is destroyed.
class Lifetime {
 public:
  template <typename Callback>
  auto bound(Callback callback) const {
    return [alive = std::weak_ptr(token_), callback = std::move(callback)](const auto&... arguments) {
      if (!alive.expired()) callback(arguments...);
    };
  }

 private:
  std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

}  // namespace raftsim::twin
