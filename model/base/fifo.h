#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace raftsim {

// A ring that grows on demand. Unlike std::deque it allocates nothing while empty or in a steady flow.
template <typename T>
class Fifo {
 public:
  bool empty() const { return head_ == tail_; }
  std::size_t size() const { return tail_ - head_; }

  T& operator[](std::size_t position) { return ring_[(head_ + position) & mask_]; }
  const T& operator[](std::size_t position) const { return ring_[(head_ + position) & mask_]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return ring_[(tail_ - 1) & mask_]; }
  const T& back() const { return ring_[(tail_ - 1) & mask_]; }

  void push_back(const T& value) {
    if (size() == capacity_) [[unlikely]] {
      grow();
    }
    ring_[tail_++ & mask_] = value;
  }
  void pop_front() { ++head_; }
  void pop_back() { --tail_; }
  void clear() { head_ = tail_; }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<T> larger(std::max<std::size_t>(8, 2 * capacity_));
    for (std::size_t position = 0; position < size(); ++position) larger[position] = (*this)[position];
    tail_ = size();
    head_ = 0;
    ring_ = std::move(larger);
    capacity_ = ring_.size();
    mask_ = capacity_ - 1;
  }

  std::vector<T> ring_;
  std::size_t capacity_ = 0;  // A power of two.
  std::size_t mask_ = 0;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

}  // namespace raftsim
