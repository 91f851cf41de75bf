#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "model/base/ids.h"

namespace raftsim {

// Values that have an `id`, kept in id order. Finding one is on the path of every message, so the
// low bits of the id remember where to look.
template <typename T>
class MemberMap {
 public:
  const T* find(MemberId id) const {
    const std::size_t guess = hints_[id.value % hints_.size()];
    if (guess < values_.size() && values_[guess].id == id) [[likely]] {
      return &values_[guess];
    }
    const auto found = std::ranges::lower_bound(values_, id, {}, &T::id);
    return found != values_.end() && found->id == id ? &*found : nullptr;
  }
  T* find(MemberId id) { return const_cast<T*>(static_cast<const MemberMap&>(*this).find(id)); }

  // The id must be new.
  T& insert(T value) {
    const auto place = std::ranges::lower_bound(values_, value.id, {}, &T::id);
    T& inserted = *values_.insert(place, std::move(value));
    refresh_hints();
    return inserted;
  }

  template <typename Predicate>
  void erase_if(Predicate predicate) {
    std::erase_if(values_, predicate);
    refresh_hints();
  }

  void reserve(std::size_t count) { values_.reserve(count); }
  std::size_t size() const { return values_.size(); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  void refresh_hints() {
    for (std::size_t position = 0; position < values_.size(); ++position) {
      hints_[values_[position].id.value % hints_.size()] = static_cast<std::uint8_t>(position);
    }
  }

  std::vector<T> values_;
  std::array<std::uint8_t, 512> hints_{};
};

}  // namespace raftsim
