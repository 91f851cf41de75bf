#include "tools/twin/packet_switch.h"

#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "tools/twin/addresses.h"

namespace raftsim::twin {
namespace {

constexpr std::size_t kLargestFrame = 1U << 17U;
constexpr std::size_t kStartOfPacket = kOffloadHeaderSize + ETHER_HDR_LEN;

// No member sets an IP option, so a TCP header follows at once.
struct Headers {
  iphdr ip;
  tcphdr tcp;

  std::size_t port_of_switch() const { return (ntohl(ip.daddr) & 0xffU) - std::size_t{1}; }
  // A peer stream is an HTTP response that never ends.
  bool has_stream_data() const { return ip.protocol == IPPROTO_TCP && ntohs(tcp.source) == kPeerPort && tcp.psh != 0; }
};

timespec to_timespec(std::chrono::nanoseconds span) {
  span = std::max(span, {});
  return {span / 1s, (span % 1s).count()};
}

}  // namespace

PacketSwitch::PacketSwitch(std::size_t ports)
    : stations_(ports),
      links_(ports * ports),
      buffer_(kLargestFrame),
      bell_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an event descriptor")),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

PacketSwitch::~PacketSwitch() {
  thread_.request_stop();
  wake();
}

void PacketSwitch::wake() const { eventfd_write(bell_.get(), 1); }

void PacketSwitch::plug(Slot port, std::shared_ptr<const Station> station) {
  const std::scoped_lock lock(mutex_);
  stations_[port.value] = std::move(station);
  wake();
}

void PacketSwitch::set_quality(Slot from, Slot to, scenario::LinkQuality quality) {
  const std::scoped_lock lock(mutex_);
  links_[from.value * stations_.size() + to.value].quality = quality;
}

bool PacketSwitch::awaits_retransmission(Slot from, Slot to) const {
  const std::scoped_lock lock(mutex_);
  return !links_[from.value * stations_.size() + to.value].stalled_streams.empty();
}

void PacketSwitch::Link::note_stream_data(std::uint16_t stream, bool is_lost) {
  if (is_lost) {
    stalled_streams.insert(stream);
  } else if (stalled_streams.contains(stream)) {
    stalled_streams.clear();
  }
}

void PacketSwitch::serve(const std::stop_token& stop) {
  std::vector<pollfd> watched;
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    // The copy keeps a station that is unplugged meanwhile from closing a wire that is being watched.
    const std::vector<std::shared_ptr<const Station>> held = stations_;
    watched.clear();
    for (const auto& station : held) watched.push_back({station ? station->wire() : -1, POLLIN});
    watched.push_back({bell_.get(), POLLIN});
    const timespec patience = to_timespec(under_way_.empty() ? 1h : under_way_.begin()->first - Clock::now());
    lock.unlock();
    ppoll(watched.data(), watched.size(), &patience, nullptr);
    lock.lock();

    eventfd_t rings = 0;
    if (watched.back().revents != 0) eventfd_read(bell_.get(), &rings);
    for (std::size_t port = 0; port < stations_.size(); ++port) {
      if (watched[port].revents != 0 && stations_[port]) take_in(port);
    }
    deliver_due();
  }
}

void PacketSwitch::take_in(std::size_t from) {
  while (true) {
    const ssize_t size = recv(stations_[from]->wire(), buffer_.data(), buffer_.size(), 0);
    if (size < static_cast<ssize_t>(kStartOfPacket + sizeof(Headers))) return;
    Headers headers{};
    std::memcpy(&headers, &buffer_[kStartOfPacket], sizeof headers);
    const std::size_t to = headers.port_of_switch();
    if (to >= stations_.size()) continue;
    Link& link = links_[from * stations_.size() + to];
    const scenario::LinkQuality& quality = link.quality;
    const Dice luck(++packets_);
    const bool is_lost = luck.roll(0).hits(quality.loss);
    if (headers.has_stream_data()) link.note_stream_data(headers.tcp.dest, is_lost);
    if (is_lost) continue;
    const Duration delay = luck.roll(1).between(quality.one_way - quality.jitter, quality.one_way + quality.jitter);
    link.last_arrival = std::max(link.last_arrival, Clock::now() + delay);
    under_way_.emplace(link.last_arrival, Packet{to, {buffer_.data(), static_cast<std::size_t>(size)}});
  }
}

// A packet that a full wire refuses is lost, as on any network.
void PacketSwitch::deliver_due() {
  while (!under_way_.empty() && under_way_.begin()->first <= Clock::now()) {
    const Packet& packet = under_way_.begin()->second;
    if (const auto& station = stations_[packet.to]) send(station->wire(), packet.frame.data(), packet.frame.size(), 0);
    under_way_.erase(under_way_.begin());
  }
}

}  // namespace raftsim::twin
