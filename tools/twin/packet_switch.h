#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "sim/scenario/scenario.h"
#include "tools/twin/station.h"

namespace raftsim::twin {

// Carries IP packets between stations, late or not at all as each link's quality says. The members'
// own TCP stacks meet the loss, so timeouts and retransmissions are the real ones. It has a thread to
// itself, so that nothing else that the twin does adds to the delay.
class PacketSwitch {
 public:
  explicit PacketSwitch(std::size_t ports);
  PacketSwitch(const PacketSwitch&) = delete;
  PacketSwitch& operator=(const PacketSwitch&) = delete;
  ~PacketSwitch();

  // Null leaves the port empty.
  void plug(Slot port, std::shared_ptr<const Station> station);
  void set_quality(Slot from, Slot to, scenario::LinkQuality quality);
  // Whether a peer stream has lost data on this link, and none that did has been heard again.
  bool awaits_retransmission(Slot from, Slot to) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Link {
    void note_stream_data(std::uint16_t stream, bool is_lost);

    scenario::LinkQuality quality;
    Clock::time_point last_arrival;           // Jitter does not reorder packets.
    std::set<std::uint16_t> stalled_streams;  // By the port of the end that reads.
  };

  struct Packet {
    std::size_t to;
    std::string frame;
  };

  void serve(const std::stop_token& stop);
  void take_in(std::size_t from);
  void deliver_due();
  void wake() const;

  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const Station>> stations_;
  std::vector<Link> links_;  // At [from * ports + to].
  std::multimap<Clock::time_point, Packet> under_way_;
  std::vector<char> buffer_;
  std::uint64_t packets_ = 0;
  Descriptor bell_;
  std::jthread thread_;
};

}  // namespace raftsim::twin
