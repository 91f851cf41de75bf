#pragma once

#include <deque>
#include <vector>

namespace raftsim {

// Recycles objects at stable addresses. One that is taken holds whatever its last user left.
template <typename T>
class Pool {
 public:
  T& take() {
    if (idle_.empty()) [[unlikely]] {
      return storage_.emplace_back();
    }
    T* object = idle_.back();
    idle_.pop_back();
    return *object;
  }

  void give_back(T& object) { idle_.push_back(&object); }

 private:
  std::deque<T> storage_;
  std::vector<T*> idle_;
};

}  // namespace raftsim
