#include "tests/support/raft_group.h"

namespace raftsim::testing {

raft::Node founding_node(MemberId id, std::size_t size, const raft::Options& options, Dice timeouts) {
  raft::Snapshot snapshot{{raft::Term{1}, raft::Index{1}}};
  for (std::uint64_t voter = 1; voter <= size; ++voter) snapshot.configuration.voters.push_back({voter});
  return {id,
          options,
          {{.term = {1}, .commit = {1}}, raft::Log{snapshot.last}, std::make_shared<raft::Snapshot>(snapshot)},
          timeouts};
}

RaftGroup::RaftGroup(std::size_t size, const raft::Options& options) {
  for (std::uint64_t id = 1; id <= size; ++id) nodes_.push_back(founding_node({id}, size, options, Dice{id}));
}

void RaftGroup::restart(std::uint64_t id) {
  const raft::Options options = (*this)[id].options();
  (*this)[id] = raft::Node({id}, options, raft::Node((*this)[id]).into_durable(), Dice{id});
}

void RaftGroup::elect(std::uint64_t id) {
  (*this)[id].campaign(effects_);
  settle();
}

void RaftGroup::tick(std::uint64_t id, int ticks) {
  for (; ticks > 0; --ticks) {
    (*this)[id].tick(effects_);
    settle();
  }
}

void RaftGroup::tick_all(int ticks) {
  for (; ticks > 0; --ticks) {
    for (std::uint64_t id = 1; id <= nodes_.size(); ++id) tick(id, 1);
  }
}

void RaftGroup::send(std::uint64_t id, const raft::Header& header, const raft::EntryRuns& entries) {
  (*this)[id].step({header, entries}, effects_);
  settle();
}

void RaftGroup::propose(std::uint64_t id, std::uint64_t count) {
  send(id, {.type = raft::MessageType::kPropose},
       {{.count = count, .content = {.value = id, .kind = raft::EntryKind::kCommand}}});
}

void RaftGroup::change(std::uint64_t id, const raft::Change& change) {
  changes_.push_back(change);
  send(id, {.type = raft::MessageType::kPropose},
       {{.content = {.value = changes_.size() - 1, .kind = raft::EntryKind::kChange}}});
}

void RaftGroup::apply(raft::Node& node) {
  const raft::Index commit = node.commit();
  node.log().for_each_run(std::max(node.applied() + 1, node.log().first_index()), commit,
                          [&](const raft::EntryRun& run) {
                            if (run.content.kind == raft::EntryKind::kChange)
                              node.apply_change(changes_.at(run.content.value), effects_);
                            if (run.content.kind == raft::EntryKind::kLeaveJoint) node.apply_change({}, effects_);
                          });
  node.applied_through(commit, effects_);
}

void RaftGroup::settle() {
  while (!effects_.send_now.empty() || !effects_.send_after_sync.empty()) {
    std::vector<raft::Message*> batch = std::exchange(effects_.send_now, {});
    for (raft::Message* message : std::exchange(effects_.send_after_sync, {})) batch.push_back(message);
    for (raft::Message* message : batch) {
      const bool is_lost = message->from != message->to &&
                           (cut_off_.contains(message->from.value) || cut_off_.contains(message->to.value));
      if (!is_lost) {
        (*this)[message->to.value].step(*message, effects_);
        apply((*this)[message->to.value]);
      }
      effects_.recycle(*message);
    }
  }
}

}  // namespace raftsim::testing
