#pragma once

#include <optional>

#include "sim/runbook/schedule.h"
#include "tools/twin/errand.h"

namespace raftsim::twin {

// A scenario's cluster as real etcd processes, as a runbook sees it. It must be made in an enclosure.
class RealStage final : public runbook::Stage {
 public:
  // Returns with the founders running and the clock started. Unless `logs` is empty, their logs go there.
  RealStage(const scenario::Scenario& scenario, const Binaries& binaries, const std::filesystem::path& logs);

  EventLoop& loop() { return loop_; }
  // The step with the members that it last picked.
  checks::Occurrence last_taken(const scenario::Step& step) const;

  engine::Signal& changes() override { return changes_; }
  const Dice& dice() const override { return dice_; }
  void record(checks::Occurrence what) override;
  bool has_begun() override;

  std::unique_ptr<runbook::Task> carry_out(const runbook::Order& order, Done done) override;
  scenario::Slots candidates(scenario::Selector::Kind kind) override;
  scenario::Value read_metric(scenario::Quantity quantity) override;
  scenario::Value read_member(const scenario::Reading& reading, Slot slot) override;

 private:
  void review();
  bool fits(scenario::Selector::Kind kind, const Member& member) const;
  bool survives(const Member& member) const;
  void take_backup();

  const Dice dice_{1};
  const scenario::Step backup_step_;
  EventLoop loop_;
  engine::Signal changes_;
  Cluster cluster_;
  Monitor monitor_;
  SnapshotShelf shelf_;
  std::map<const scenario::Step*, checks::Occurrence> steps_taken_;
  std::uint64_t backups_taken_ = 0;
  std::unique_ptr<runbook::Task> backup_;
  std::optional<runbook::Schedule> backups_;
};

}  // namespace raftsim::twin
