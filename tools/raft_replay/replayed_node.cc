#include "tools/raft_replay/replayed_node.h"

#include <stdexcept>

namespace raftsim::replay {

using raft::Index;
using raft::MessageType;

ReplayedNode::ReplayedNode(MemberId id, const raft::Options& options, Codec& codec)
    : id_(id), options_(options), codec_(codec), node_(id, options, {}, {}) {}

Json ReplayedNode::call(const Json& line) {
  Json result = Json::object();
  const bool accepted = dispatch(line, result);
  result["refused"] = !accepted;
  result["state"] = state_of(node_);
  drop_defaults(result);
  node_.set_election_timeout(line.at("timeout"));
  effects_.notices.clear();
  return result;
}

bool ReplayedNode::dispatch(const Json& line, Json& result) {
  const std::string call = line.at("do");
  if (call == "receive") return node_.step(codec_.message_from(line.at("message")), effects_);
  if (call == "propose" || call == "propose_change") return submit(MessageType::kPropose, line);
  if (call == "read_index") return submit(MessageType::kReadIndex, line);
  if (call == "transfer_leader") return submit(MessageType::kTransferLeader, line);

  if (call == "ready") {
    run_ready_cycle(result);
  } else if (call == "tick") {
    node_.tick(effects_);
  } else if (call == "campaign") {
    node_.campaign(effects_);
  } else if (call == "unreachable") {
    node_.report_unreachable({line.at("peer")});
  } else if (call == "snapshot_sent") {
    node_.report_snapshot({line.at("peer")}, line.value("ok", false));
  } else if (call == "compact") {
    compact({line.at("snapshot_index")}, {line.value("discard_through", std::uint64_t{0})});
  } else if (call == "bootstrap") {
    bootstrap(line.at("voters"));
  } else if (call == "restart" || call == "join") {
    restart();
  } else {
    throw std::invalid_argument("unknown call '" + call + "'");
  }
  return true;
}

bool ReplayedNode::submit(MessageType type, const Json& line) {
  raft::Message message{{.type = type,
                         .from = {line.value("peer", std::uint64_t{0})},
                         .request = {line.value("read", std::uint64_t{0})}}};
  if (type == MessageType::kPropose) message.entries.push_back({.content = codec_.content_from(line)});
  return node_.step(message, effects_);
}

void ReplayedNode::bootstrap(const Json& voters) {
  constexpr raft::Term kFirstTerm{1};
  raft::DurableState founded;
  raft::Configuration configuration;
  for (const Json& voter : voters) {
    const MemberId id{voter};
    const raft::Content content = codec_.content_of({.steps = {{raft::Change::Kind::kAddVoter, id}}});
    founded.log.append({founded.log.last_index() + 1, 1, kFirstTerm, content});
    raft::insert(configuration.voters, id);
  }
  founded.hard_state = {.term = kFirstTerm, .commit = founded.log.last_index()};
  node_ = raft::Node(id_, options_, std::move(founded), {});
  node_.assume_configuration(std::move(configuration));
  founding_entries_unreported_ = true;
}

void ReplayedNode::restart() {
  node_ = raft::Node(id_, options_, disk_, {});
  effects_ = {};
  founding_entries_unreported_ = false;
}

void ReplayedNode::compact(Index snapshot_index, Index discard_through) {
  node_.record_snapshot(snapshot_index, nullptr);
  node_.compact_through(discard_through);
  disk_.snapshot = node_.snapshot();
  disk_.log.discard_through(discard_through);
}

void ReplayedNode::run_ready_cycle(Json& result) {
  const bool is_first_cycle = founding_entries_unreported_;
  const bool installs_snapshot = node_.has_snapshot_to_install();
  const Index commit = installs_snapshot ? node_.log().base().index : node_.commit();
  for (const raft::FinishedRead& read : std::exchange(effects_.reads, {})) {
    result["reads"].push_back({{"read", read.request.value}, {"index", read.index.value}});
    drop_defaults(result["reads"].back());
  }
  const std::vector<raft::Message> to_self = collect_messages(result);
  persist(result);

  if (!installs_snapshot) {
    const raft::Configuration before = is_first_cycle ? raft::Configuration{} : node_.configuration();
    node_.log().for_each_run(node_.applied() + 1, commit, [&](const raft::EntryRun& run) {
      codec_.append_entries(run, result["apply"]);
      for (std::uint64_t left = run.count; left > 0 && run.content.changes_configuration(); --left) {
        node_.apply_change(codec_.change_in(run.content), effects_);
      }
    });
    if (node_.configuration() != before) result["config"] = to_json(node_.configuration());
  }

  for (const raft::Message& message : to_self) node_.step(message, effects_);
  if (commit > node_.applied()) node_.applied_through(commit, effects_);
}

void ReplayedNode::persist(Json& result) {
  if (node_.has_snapshot_to_install()) {
    disk_.snapshot = node_.snapshot();
    disk_.log = raft::Log{disk_.snapshot->last};
    result["snapshot"] = to_json(*disk_.snapshot);
  }
  Index from = node_.take_unsaved();
  if (std::exchange(founding_entries_unreported_, false)) from = node_.log().first_index();
  disk_.log.discard_after(from - 1);
  node_.log().for_each_run(from, node_.log().last_index(), [&](const raft::EntryRun& run) {
    disk_.log.append(run);
    codec_.append_entries(run, result["persist"]);
  });
  disk_.hard_state = node_.hard_state();
}

// Reports the messages to others, and returns those that the node sent to itself.
std::vector<raft::Message> ReplayedNode::collect_messages(Json& result) {
  std::vector<raft::Message> to_others;
  std::vector<raft::Message> to_self;
  for (auto* list : {&effects_.send_now, &effects_.send_after_sync}) {
    for (raft::Message* message : std::exchange(*list, {})) {
      (message->to == id_ && list == &effects_.send_after_sync ? to_self : to_others).push_back(*message);
      effects_.recycle(*message);
    }
  }
  std::ranges::stable_sort(to_others, {}, &raft::Message::to);
  for (const raft::Message& message : to_others) result["send"].push_back(codec_.to_json(message));
  return to_self;
}

}  // namespace raftsim::replay
