#include <benchmark/benchmark.h>

#include <sstream>

#include "model/raft/node.h"
#include "sim/election/failover.h"
#include "sim/engine/timing_wheel.h"
#include "tools/cli/command_line.h"
#include "tools/cli/output_file.h"

namespace raftsim {
namespace {

void event_queue(benchmark::State& state) {
  const Dice dice(1);
  engine::TimingWheel<std::uint64_t> queue;
  std::uint64_t events = 0;
  const auto push_after = [&](Instant now) {
    queue.push(now, {now + dice.roll(++events).between(500us, 1500us), {}, 0}, 0);
  };
  for (std::int64_t pending = 0; pending < state.range(0); ++pending) push_after(kStartOfRun);
  while (state.KeepRunning()) push_after(queue.pop().key.at());
}
BENCHMARK(event_queue)->Arg(4)->Arg(32)->Arg(256);

// A follower takes one entry and answers.
void raft_step(benchmark::State& state) {
  raft::Node follower({2}, {}, {}, {});
  raft::Effects out;
  raft::Message append{{.type = raft::MessageType::kAppend, .from = {1}, .to = {2}, .term = {1}}, {{.term = {1}}}};
  while (state.KeepRunning()) {
    append.index = append.commit = follower.log().last_index();
    append.log_term = follower.log().last().term;
    append.entries.front().first = append.index + 1;
    follower.step(append, out);
    out.recycle(*out.send_after_sync.back());
    out.send_after_sync.clear();
  }
}
BENCHMARK(raft_step);

void failover_trial(benchmark::State& state) {
  constexpr std::size_t kTrials = 50;
  const election::Setup setup{.members = static_cast<std::size_t>(state.range(0))};
  for (std::uint64_t seed = 0; state.KeepRunningBatch(kTrials); ++seed) {
    benchmark::DoNotOptimize(election::run_failover_trials(setup, kTrials, seed));
  }
}
BENCHMARK(failover_trial)->Arg(3)->Arg(5)->Unit(benchmark::kMicrosecond);

std::string execute(benchmark::State& state, const std::vector<std::string>& arguments) {
  std::ostringstream out;
  if (cli::execute(arguments, {out, out}) > cli::ExitCode::kFailed) state.SkipWithError(out.str().c_str());
  return out.str();
}

void command(benchmark::State& state, const std::vector<std::string>& arguments) {
  while (state.KeepRunning()) execute(state, arguments);
}

void merge(benchmark::State& state) {
  const std::filesystem::path shard = std::filesystem::current_path() / "raftsim-bench-shard.json";
  cli::write_file(shard, execute(state, {"compare", "two-master-loss", "--seeds=200", "--shard=0/1"}));
  command(state, {"merge", shard});
  std::filesystem::remove(shard);
}
BENCHMARK(merge)->Unit(benchmark::kMillisecond);

#define COMMAND_BENCHMARK(name, ...) BENCHMARK_CAPTURE(command, name, {__VA_ARGS__})->Unit(benchmark::kMillisecond)

COMMAND_BENCHMARK(run_small, "run", "graceful-master-removal");
COMMAND_BENCHMARK(run_week, "run", "daily-5am-recycle");
COMMAND_BENCHMARK(run_year, "run", RAFTSIM_WORKLOADS "year-of-recycling.yaml");
COMMAND_BENCHMARK(run_year_json, "run", RAFTSIM_WORKLOADS "year-of-recycling.yaml", "--format=json");
COMMAND_BENCHMARK(step_idle_hour, "run", RAFTSIM_WORKLOADS "idle-3.yaml", "--no-skip", "--set=duration=1h");
COMMAND_BENCHMARK(step_busy_minute, "run", RAFTSIM_WORKLOADS "busy-3.yaml", "--no-skip", "--set=duration=1m");
COMMAND_BENCHMARK(compare, "compare", "two-master-loss", "--seeds=100", "--jobs=1");
COMMAND_BENCHMARK(check, "check", "two-master-loss", "graceful-master-removal", "--jobs=1");
COMMAND_BENCHMARK(election, "election", "--jobs=1");
COMMAND_BENCHMARK(list, "list");

}  // namespace
}  // namespace raftsim
