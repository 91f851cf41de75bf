#pragma once

#include <functional>
#include <set>

#include "tools/twin/cluster.h"

namespace raftsim::twin {

// Reads what the members hold, to follow their revisions and to find lost writes and diverged data.
class Auditor {
 public:
  explicit Auditor(Cluster& cluster);

  // These hold up the run until the members have answered.
  void refresh_vitals();
  std::uint64_t count_lost(const std::set<WriteId>& acknowledged);
  bool has_diverged();

 private:
  using Histories = std::map<Slot, History>;

  void poll_vitals();
  void audit();
  void gather_histories(EventLoop& loop, const std::function<void(const Histories&)>& then);
  const Histories& present_histories();
  void look_for_divergence(const Histories& histories);
  Instant now() const { return loop_.agenda().now(); }

  Cluster& cluster_;
  EventLoop& loop_;
  std::set<Slot> polls_under_way_;
  Instant vitals_read_at_ = kNever;
  Instant histories_read_at_ = kNever;
  Histories histories_;
  bool diverged_ = false;
  engine::Alarm poll_alarm_;
  engine::Alarm audit_alarm_;
};

}  // namespace raftsim::twin
