#include "tools/twin/errand.h"

#include <fmt/core.h>

#include <algorithm>

namespace raftsim::twin {
namespace {

constexpr std::string_view kErrorLabel = "Error: ";
// etcdctl keeps to its own timeout, except where it reads a snapshot from a member that falls silent.
constexpr Duration kLongestToolRun = 30s;

std::string error_in(const Errand::Lines& output, int code) {
  const auto line = std::ranges::find_if(output, [](const std::string& text) { return text.starts_with(kErrorLabel); });
  if (line != output.end()) return line->substr(kErrorLabel.size());
  return fmt::format("exit code {}{}", code, output.empty() ? "" : ": " + output.front());
}

}  // namespace

void SnapshotShelf::keep(const std::string& name, Snapshot snapshot) {
  if (const auto older = snapshots.find(name); older != snapshots.end()) std::filesystem::remove(older->second.file);
  snapshots[name] = std::move(snapshot);
}

Errand::Errand(Cluster& on, Monitor& watched_by, SnapshotShelf& saved, runbook::Order given, runbook::Stage::Done done)
    : cluster(on),
      monitor(watched_by),
      shelf(saved),
      order(std::move(given)),
      flow(on.site().changes),
      done_(std::move(done)) {}

void Errand::finish(absl::Status outcome) {
  tools_.clear();
  flow.after({}, [done = std::move(done_), outcome = std::move(outcome)] { done(outcome); });
}

bool Errand::reaches_targets() {
  const auto off = std::ranges::find_if(order.targets, [&](Slot slot) { return !cluster.member(slot).is_powered(); });
  if (off != order.targets.end()) fail(fmt::format("the node of {} is off", plan().name(*off)));
  return off == order.targets.end();
}

void Errand::for_each_target(const Work& work, std::size_t first) {
  if (first == order.targets.size()) return succeed();
  work(order.targets[first], [this, work, first] { for_each_target(work, first + 1); });
}

void Errand::run(const Command& command, std::function<void(const Lines&)> then) {
  const auto output = std::make_shared<Lines>();
  flow.after(kLongestToolRun, [this] { fail(kDeadlineExceeded); });
  tools_.emplace_back(
      cluster.site().loop, command, [output](std::string_view line) { output->emplace_back(line); },
      [this, output, then = std::move(then)](int code) { code == 0 ? then(*output) : fail(error_in(*output, code)); });
}

}  // namespace raftsim::twin
