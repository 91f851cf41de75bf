#include "sim/world/link.h"

#include <bit>

namespace raftsim::world {

void Link::set_quality(const scenario::LinkQuality& quality, Instant now) {
  const Duration slowest_before = longest_delay();
  shortest_ = std::max<Duration>(quality.one_way - quality.jitter, 1us);  // An effect follows its cause.
  spread_ = std::max(quality.one_way + quality.jitter, shortest_) - shortest_;
  loss_ = quality.loss;
  is_lossy_ = loss_.per_million > 0;
  // Several spreads wide, so that the floor seldom bends the distribution.
  window_bits_ = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(4 * spread_.count())));
  window_ = -1;
  if (longest_delay() < slowest_before) held_until_ = std::max(held_until_, now + slowest_before);
}

Instant Link::after_retransmissions(Instant sent, Instant arrival) {
  constexpr std::uint64_t kMostTries = 5;  // The next would come after the stream's timeout.
  const Dice dice = losses_.at(sent);
  Duration timeout = kFirstRetransmission + 2 * shortest_;
  for (std::uint64_t tries = 1; dice.roll(tries).hits(loss_); ++tries) {
    if (tries == kMostTries) return kNever;
    arrival += timeout;
    timeout *= 2;
  }
  held_until_ = std::max(held_until_, arrival);
  return held_until_;
}

}  // namespace raftsim::world
