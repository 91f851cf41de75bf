#pragma once

#include <functional>
#include <list>
#include <vector>

#include "sim/runbook/stage.h"
#include "tools/twin/monitor.h"

namespace raftsim::twin {

struct Snapshot {
  std::filesystem::path file;
  bool has_hash = true;  // A copy of a member's database has none.
};

struct SnapshotShelf {
  std::map<std::string, Snapshot, std::less<>> snapshots;
  std::uint64_t files_made = 0;

  std::filesystem::path new_file() { return "snapshot-" + std::to_string(++files_made); }
  void keep(const std::string& name, Snapshot snapshot);
};

// One order being carried out on the real cluster.
class Errand final : public runbook::Task {
 public:
  using Continuation = engine::Flow::Continuation;
  using Work = std::function<void(Slot member, Continuation next)>;
  using Lines = std::vector<std::string>;

  Errand(Cluster& on, Monitor& watched_by, SnapshotShelf& saved, runbook::Order given, runbook::Stage::Done done);

  Cluster& cluster;
  Monitor& monitor;
  SnapshotShelf& shelf;
  const runbook::Order order;
  engine::Flow flow;
  const Lifetime lifetime;

  const scenario::Cluster& plan() const { return cluster.site().scenario.cluster; }

  void succeed() { finish(absl::OkStatus()); }
  void fail(std::string_view why) { finish(absl::UnavailableError(std::string(why))); }
  void finish(absl::Status outcome);
  // Fails the errand, and returns false, unless the operator can log in to every target's node.
  bool reaches_targets();
  // Does `work` for one target after another, and then succeeds.
  void for_each_target(const Work& work, std::size_t first = 0);
  // Goes on with the output of a program that succeeds. One that fails ends the errand with its own text.
  // Several may run at once.
  void run(const Command& command, std::function<void(const Lines&)> then);

 private:
  runbook::Stage::Done done_;
  std::list<Child> tools_;
};

// Each carries out the actions of one layer.
void act_on_process(Errand& errand);
void act_on_node(Errand& errand);
void act_on_network(Errand& errand);
void act_with_etcdctl(Errand& errand);

}  // namespace raftsim::twin
