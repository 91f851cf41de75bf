#include "tools/raft_replay/recording.h"

#include <array>
#include <stdexcept>
#include <string_view>

namespace raftsim::replay {
namespace {

using raft::Change;

constexpr std::array<std::string_view, 4> kRoleNames = {"follower", "pre_candidate", "candidate", "leader"};
constexpr std::array<std::string_view, 3> kStepNames = {"add_voter", "add_learner", "remove"};
constexpr std::array<std::string_view, 3> kTransitionNames = {"", "implicit", "explicit"};

template <typename Enum, std::size_t kCount>
Enum named(const std::array<std::string_view, kCount>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument("unknown name '" + name + "'");
  return static_cast<Enum>(found - names.begin());
}

raft::MessageType message_type(const std::string& name) {
  std::array<std::string_view, raft::kMessageTypeCount> names;
  for (std::size_t type = 0; type < names.size(); ++type) names[type] = name_of(static_cast<raft::MessageType>(type));
  return named<raft::MessageType>(names, name);
}

std::uint64_t number(const Json& json, const char* key) { return json.value(key, std::uint64_t{0}); }

raft::MemberSet set_from(const Json& json, const char* key) {
  raft::MemberSet set;
  for (const Json& id : json.value(key, Json::array())) raft::insert(set, {id.get<std::uint64_t>()});
  return set;
}

Json set_to_json(const raft::MemberSet& set) {
  Json list = Json::array();
  for (const MemberId id : set) list.push_back(id.value);
  return list;
}

raft::Snapshot snapshot_from(const Json& json) {
  const Json& config = json.at("config");
  return {.last = {{number(json, "term")}, {number(json, "index")}},
          .configuration = {set_from(config, "voters"), set_from(config, "outgoing"), set_from(config, "learners"),
                            set_from(config, "learners_next"), config.value("auto_leave", false)}};
}

Json change_to_json(const Change& change) {
  Json json = {{"steps", Json::array()}};
  for (const Change::Step& step : change.steps) {
    json["steps"].push_back(
        {{"kind", kStepNames.at(static_cast<std::size_t>(step.kind))}, {"node", step.member.value}});
  }
  if (change.transition != Change::Transition::kAutomatic) {
    json["transition"] = kTransitionNames.at(static_cast<std::size_t>(change.transition));
  }
  return json;
}

}  // namespace

void drop_defaults(Json& object) {
  for (auto field = object.begin(); field != object.end();) {
    const bool is_default = field->empty() || *field == 0 || *field == false;
    field = is_default ? object.erase(field) : std::next(field);
  }
}

raft::Options options_from(const Json& json) {
  const raft::Options options = {.election_ticks = json.at("election_tick"),
                                 .heartbeat_ticks = json.at("heartbeat_tick"),
                                 .max_in_flight = json.at("max_inflight"),
                                 .pre_vote = json.value("pre_vote", false),
                                 .check_quorum = json.value("check_quorum", false),
                                 .step_down_on_removal = json.value("step_down_on_removal", false)};
  return options;
}

Json state_of(const raft::Node& node) {
  Json json = {{"role", kRoleNames.at(static_cast<std::size_t>(node.role()))},
               {"term", node.term().value},
               {"vote", node.hard_state().vote.value},
               {"leader", node.leader().value},
               {"commit", node.commit().value}};
  drop_defaults(json);
  return json;
}

Json to_json(const raft::Configuration& configuration) {
  Json json = {{"voters", set_to_json(configuration.voters)},
               {"outgoing", set_to_json(configuration.outgoing)},
               {"learners", set_to_json(configuration.learners)},
               {"learners_next", set_to_json(configuration.learners_next)},
               {"auto_leave", configuration.auto_leave}};
  drop_defaults(json);
  return json;
}

Json to_json(const raft::Snapshot& snapshot) {
  return {{"index", snapshot.last.index.value},
          {"term", snapshot.last.term.value},
          {"config", to_json(snapshot.configuration)}};
}

raft::Content Codec::content_of(const Change& change) {
  if (change.leaves_joint()) return {.kind = raft::EntryKind::kLeaveJoint};
  changes_.push_back(change);
  return {.value = changes_.size() - 1, .kind = raft::EntryKind::kChange};
}

raft::Content Codec::content_from(const Json& entry) {
  if (entry.contains("data")) return {.value = number(entry, "data"), .kind = raft::EntryKind::kCommand};
  if (!entry.contains("change")) return {};
  const Json& json = entry.at("change");
  Change change{.transition = named<Change::Transition>(kTransitionNames, json.value("transition", ""))};
  for (const Json& step : json.value("steps", Json::array())) {
    change.steps.push_back({named<Change::Kind>(kStepNames, step.at("kind")), {number(step, "node")}});
  }
  return content_of(change);
}

Change Codec::change_in(const raft::Content& content) const {
  return content.kind == raft::EntryKind::kChange ? changes_.at(content.value) : Change{};
}

raft::Message Codec::message_from(const Json& json) {
  raft::Message message{{.type = message_type(json.at("type")),
                         .reject = json.value("reject", false),
                         .transfer = json.value("transfer", false),
                         .from = {number(json, "from")},
                         .to = {number(json, "to")},
                         .term = {number(json, "term")},
                         .log_term = {number(json, "log_term")},
                         .index = {number(json, "index")},
                         .commit = {number(json, "commit")},
                         .reject_hint = {number(json, "reject_hint")},
                         .request = {number(json, "read")}}};
  for (const Json& entry : json.value("entries", Json::array())) {
    message.entries.push_back({{number(entry, "index")}, 1, {number(entry, "term")}, content_from(entry)});
  }
  if (message.type == raft::MessageType::kSnapshot) {
    message.snapshot = std::make_shared<raft::Snapshot>(snapshot_from(json.at("snapshot")));
  }
  return message;
}

void Codec::append_entries(const raft::EntryRun& run, Json& list) const {
  for (std::uint64_t offset = 0; offset < run.count; ++offset) {
    Json entry = {{"index", run.first.value + offset}, {"term", run.term.value}};
    if (run.content.kind == raft::EntryKind::kCommand) entry["data"] = run.content.value;
    if (run.content.changes_configuration()) entry["change"] = change_to_json(change_in(run.content));
    drop_defaults(entry);
    list.push_back(std::move(entry));
  }
}

Json Codec::to_json(const raft::Message& message) const {
  Json json = {{"type", name_of(message.type)},
               {"from", message.from.value},
               {"to", message.to.value},
               {"term", message.term.value},
               {"log_term", message.log_term.value},
               {"index", message.index.value},
               {"commit", message.commit.value},
               {"reject", message.reject},
               {"reject_hint", message.reject_hint.value},
               {"read", message.request.value},
               {"transfer", message.transfer}};
  for (const raft::EntryRun& run : message.entries) append_entries(run, json["entries"]);
  if (message.snapshot) json["snapshot"] = replay::to_json(*message.snapshot);
  drop_defaults(json);
  return json;
}

}  // namespace raftsim::replay
