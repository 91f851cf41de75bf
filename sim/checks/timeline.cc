#include "sim/checks/timeline.h"

#include <algorithm>

namespace raftsim::checks {

void Timeline::record(Instant at, Occurrence what) {
  using Kind = Occurrence::Kind;
  const std::size_t owner = what.member ? what.member->value : foldable_.size() - 1;
  std::uint64_t small_fields = owner;
  const auto pack = [&](auto... field) {
    ((small_fields = small_fields << 8U | static_cast<std::uint8_t>(field)), ...);
  };
  pack(what.kind, what.actor, what.operation, what.start, what.exit, what.startup, what.violation);
  digest_.add(at.time_since_epoch().count(), small_fields, what.id.value, what.term.value, what.number,
              what.span.count());
  if (what.step != nullptr) digest_.add(what.step->action);
  for (const Slot target : what.targets) digest_.add(target.value);
  digest_.add_text(what.text);
  if (!keeps_entries_) return;

  std::vector<std::size_t>& candidates = foldable_[owner];
  if (what.kind == Kind::kServing) candidates.clear();
  if (what.kind == Kind::kStep) std::ranges::for_each(foldable_, &std::vector<std::size_t>::clear);
  const bool folds = what.kind >= Kind::kStarted;
  if (folds) {
    const auto same = std::ranges::find_if(candidates, [&](std::size_t index) { return entries_[index].what == what; });
    if (same != candidates.end()) {
      ++entries_[*same].count;
      entries_[*same].last_at = at;
      return;
    }
  }
  if (entries_.size() == kMaxEntries) {
    ++omitted_;
    return;
  }
  constexpr std::size_t kLongestLoop = 8;
  if (folds && candidates.size() == kLongestLoop) candidates.erase(candidates.begin());
  if (folds) candidates.push_back(entries_.size());
  entries_.push_back({at, at, 1, std::move(what)});
}

std::vector<TimelineEntry> Timeline::take_entries() {
  // An outage is known only some time after it began.
  std::ranges::stable_sort(entries_, {}, &TimelineEntry::at);
  return std::move(entries_);
}

}  // namespace raftsim::checks
