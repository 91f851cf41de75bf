#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/base/ids.h"
#include "model/base/time.h"

namespace raftsim::engine {

// An event's time and its content in one word. Nothing in it depends on how many events ran before,
// so ties break alike after a skip.
class EventKey {
 public:
  static constexpr int kRankBits = 2 * kSlotBits;

  constexpr EventKey() = default;
  constexpr EventKey(Instant at, Slot target, std::uint8_t rank)
      : bits_(static_cast<std::uint64_t>(at.time_since_epoch().count()) << kRankBits |
              std::uint64_t{target.value} << kSlotBits | rank) {}

  constexpr Instant at() const { return Instant{Duration{bits_ >> kRankBits}}; }
  constexpr Slot target() const { return slot_at((bits_ >> kSlotBits) % kMaxSlots); }
  constexpr std::uint8_t rank() const { return static_cast<std::uint8_t>(bits_ % kMaxSlots); }
  friend constexpr bool operator<(EventKey left, EventKey right) { return left.bits_ < right.bits_; }

 private:
  std::uint64_t bits_ = std::numeric_limits<std::uint64_t>::max();  // Later than any event.
};

// About 35 years.
inline constexpr Instant kEndOfTime = EventKey{}.at();

// A sorted array. New events mostly belong at or near its end, so this beats a heap. Events with equal
// keys leave in the order in which they came.
template <typename Payload>
class EventQueue {
 public:
  struct Event {
    EventKey key;
    [[no_unique_address]] Payload payload{};
  };

  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;
  ~EventQueue() = default;

  // kEndOfTime when empty.
  Instant next_time() const { return head_->key.at(); }
  Event pop() { return *head_++; }

  void push(EventKey key, Payload payload = {}) {
    if (tail_ == &storage_.back()) [[unlikely]] {
      make_room();
    }
    Event* place = tail_++;
    tail_->key = {};
    if (place - head_ > kLongestScan && key < place[-kLongestScan].key) [[unlikely]] {
      place = open_gap_for(key, place);
    } else {
      for (; place != head_ && key < place[-1].key; --place) {
        place->key = place[-1].key;
        place->payload = place[-1].payload;
      }
    }
    place->key = key;
    place->payload = payload;
  }

  template <typename Predicate>
  void erase_if(Predicate predicate) {
    tail_ = std::remove_if(head_, tail_, predicate);
    tail_->key = {};
  }

  const Event* begin() const { return head_; }
  const Event* end() const { return tail_; }

 private:
  static constexpr std::ptrdiff_t kLongestScan = 6;

  // A binary search without branches, since which way it goes cannot be predicted.
  [[gnu::noinline]] Event* open_gap_for(EventKey key, Event* end) {
    Event* place = head_;
    for (std::ptrdiff_t length = end - head_; length > 1; length -= length / 2) {
      place += static_cast<std::ptrdiff_t>(!(key < place[length / 2 - 1].key)) * (length / 2);
    }
    std::copy_backward(place, end, end + 1);
    return place;
  }

  [[gnu::noinline]] void make_room() {
    const auto size = static_cast<std::size_t>(tail_ - head_);
    if (head_ != storage_.data()) std::copy(head_, tail_ + 1, storage_.data());
    if (4 * size > storage_.size()) storage_.resize(4 * storage_.size());
    head_ = storage_.data();
    tail_ = head_ + size;
  }

  std::vector<Event> storage_ = std::vector<Event>(128);
  Event* head_ = storage_.data();
  Event* tail_ = head_;  // Always holds the default key, so that an empty queue needs no test.
};

}  // namespace raftsim::engine
