#include "sim/stage/errand.h"

#include <fmt/core.h>

namespace raftsim::stage {

Errand::Errand(world::World& on, platform::Deployment& in, platform::SnapshotShelf& saved, runbook::Order given,
               runbook::Stage::Done done)
    : world(on),
      deployment(in),
      shelf(saved),
      order(std::move(given)),
      flow(on.changes()),
      call(on),
      done_(std::move(done)) {}

void Errand::finish(absl::Status outcome) {
  flow.after({}, [done = std::move(done_), outcome = std::move(outcome)] { done(outcome); });
}

void Errand::succeed_when(engine::Flow::Predicate is_done) {
  flow.when(std::move(is_done), [this] { succeed(); });
}

bool Errand::reaches_targets() {
  const auto off = std::ranges::find_if(order.targets, [&](Slot member) { return !world.host(member).is_powered(); });
  if (off != order.targets.end()) fail(fmt::format("the node of {} is off", cluster().name(*off)));
  return off == order.targets.end();
}

void Errand::for_each_in_turn(scenario::Slots members, Work work) {
  turns_left_ = std::move(members);
  work_ = std::move(work);
  take_next_turn();
}

void Errand::take_next_turn() {
  if (turns_left_.empty()) return succeed();
  const Slot member = turns_left_.front();
  turns_left_.erase(turns_left_.begin());
  work_(member, [this] { take_next_turn(); });
}

void Errand::call_with_retries(const world::CallPlan& plan, int attempts, Duration wait, int growth_percent,
                               world::Call::Done done) {
  call.start(plan, [=, this, done = std::move(done)](const world::Reply& reply) {
    if (reply.ok() || reply.error == etcd::Error::kMemberNotFound || attempts == 1) return done(reply);
    flow.after(wait,
               [=, this] { call_with_retries(plan, attempts - 1, wait * growth_percent / 100, growth_percent, done); });
  });
}

}  // namespace raftsim::stage
