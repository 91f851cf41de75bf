// The Raft core with fine ticks against chapter 9 of Ongaro's dissertation, "Consensus: Bridging Theory
// and Practice". Timers start together, logs are equal, and nothing takes time but the network.

#include <catch2/catch.hpp>

#include "sim/engine/event_queue.h"
#include "tests/support/raft_group.h"

namespace raftsim::testing {
namespace {

struct Model {
  std::size_t size;
  std::size_t up;
  Duration shortest_timeout;  // The longest is twice that. A tick is a microsecond.
  Duration least_latency;
  Duration most_latency;
};

class Election {
 public:
  Election(const Model& model, std::uint64_t seed) : model_(model), dice_(seed), last_ticked_(model.up) {
    const raft::Options options{.election_ticks = static_cast<std::uint32_t>(model.shortest_timeout.count()),
                                .heartbeat_ticks = 1'000'000'000,
                                .check_quorum = false};
    for (std::uint64_t id = 1; id <= model.up; ++id) {
      nodes_.push_back(founding_node({id}, model.size, options, dice_.about(Purpose::kElectionTimeout, id)));
    }
    while (std::ranges::none_of(nodes_, &raft::Node::is_leader)) advance();
  }

  Duration time() const { return now_ - kStartOfRun; }
  bool first_term_was_split() const {
    return std::ranges::find_if(nodes_, &raft::Node::is_leader)->term() > raft::Term{2};
  }

 private:
  Instant timer_of(std::size_t node) const { return last_ticked_[node] + Duration{nodes_[node].ticks_until_due()}; }

  void advance() {
    std::size_t node = 0;
    for (std::size_t other = 1; other < nodes_.size(); ++other) node = timer_of(other) < timer_of(node) ? other : node;
    if (messages_.next_time() < timer_of(node)) {
      const auto [key, message] = messages_.pop();
      count_ticks(key.target().value, key.at(), 0);
      nodes_[key.target().value].step(*message, effects_);
    } else {
      count_ticks(node, timer_of(node), 1);
      nodes_[node].tick(effects_);
    }
    send(effects_.send_now);
    send(effects_.send_after_sync);
  }

  void count_ticks(std::size_t node, Instant time, std::uint64_t but) {
    now_ = time;
    nodes_[node].count_idle_ticks(static_cast<std::uint64_t>((time - std::exchange(last_ticked_[node], time)).count()) -
                                  but);
  }

  void send(std::vector<raft::Message*>& messages) {
    for (raft::Message* message : std::exchange(messages, {})) {
      const Duration latency = message->to == message->from
                                   ? Duration{}
                                   : dice_.roll(draws_++).between(model_.least_latency, model_.most_latency);
      if (message->to.value <= model_.up) messages_.push({now_ + latency, slot_at(message->to.value - 1), 0}, message);
    }
  }

  Model model_;
  Dice dice_;
  std::uint64_t draws_ = 0;
  Instant now_;
  std::vector<raft::Node> nodes_;
  std::vector<Instant> last_ticked_;
  raft::Effects effects_;
  engine::EventQueue<raft::Message*> messages_;
};

template <typename Measure>
double mean_of(const Model& model, std::uint64_t trials, Measure measure) {
  double total = 0;
  for (std::uint64_t seed = 0; seed < trials; ++seed) total += measure(Election(model, seed));
  return total / static_cast<double>(trials);
}

TEST_CASE("split votes are as frequent as the dissertation finds", "[slow]") {
  const auto [size, up, least, most, percent] =
      GENERATE(table<std::size_t, std::size_t, int, int, double>({{3, 2, 100, 100, 19.0},
                                                                  {5, 3, 100, 100, 27.1},
                                                                  {5, 4, 200, 200, 18.1},
                                                                  {9, 5, 100, 100, 41.0},
                                                                  {9, 6, 200, 200, 34.5},
                                                                  {5, 4, 100, 200, 16.5},
                                                                  {5, 3, 100, 200, 38.7}}));
  const double split = 100 * mean_of({size, up, 1s, least * 1ms, most * 1ms}, 30'000,
                                     [](const Election& run) { return run.first_term_was_split(); });
  CAPTURE(size, up, least, most);
  CHECK(split == Approx(percent).epsilon(0.03));
}

TEST_CASE("elections on a wide-area network take as long as the dissertation finds", "[slow]") {
  const auto [down, mean_ms] = GENERATE(table<std::size_t, double>({{0, 430}, {1, 469}, {2, 632}}));
  const double mean = mean_of({5, 5 - down, 300ms, 30ms, 40ms}, 10'000,
                              [](const Election& run) { return 1000 * to_seconds(run.time()); });
  CAPTURE(down);
  CHECK(mean == Approx(mean_ms).epsilon(0.03));
}

}  // namespace
}  // namespace raftsim::testing
