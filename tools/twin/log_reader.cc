#include "tools/twin/log_reader.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "tools/twin/addresses.h"

namespace raftsim::twin {
namespace {

using nlohmann::json;

std::uint64_t leading_number(std::string_view text, int base) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// Empty if the marker is not there.
std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t found = text.find(marker);
  return found == std::string_view::npos ? std::string_view() : text.substr(found + marker.size());
}

MemberId id_at(const json& entry, const char* field) { return {leading_number(entry.value(field, ""), 16)}; }

// Raft prints a configuration in decimal: "voters=(1 2 3) learners=(4)".
std::set<MemberId> ids_listed(std::string_view message, std::string_view label) {
  std::set<MemberId> ids;
  std::string_view list = after(message, label);
  for (list = list.substr(0, list.find(')')); !list.empty(); list = after(list, " "))
    ids.insert({leading_number(list, 10)});
  return ids;
}

void read_role(std::string_view message, LoggedState& state, Chronicle& chronicle) {
  // The first such line of a run is the start of Raft.
  if (!state.id) state.runs_raft = true;
  state.id = {leading_number(message, 16)};
  state.term = {leading_number(after(message, " at term "), 10)};
  state.leads = after(message, " became ").starts_with("leader");
  if (state.leads) ++chronicle.elections;
  chronicle.max_term = std::max(chronicle.max_term, state.term);
}

void read_raft_message(std::string_view message, LoggedState& state, Chronicle& chronicle) {
  const std::string_view deed = after(message, " ");
  if (message.starts_with("raft.node: ")) {
    const std::string_view elected = after(message, " elected leader ");
    state.leader = {leading_number(elected.empty() ? after(after(message, " changed leader "), " to ") : elected, 16)};
  } else if (deed.starts_with("became ") && !after(deed, " at term ").empty()) {
    read_role(message, state, chronicle);
  } else if (deed.starts_with("switched to configuration ")) {
    state.configuration = {ids_listed(deed, "voters=("), ids_listed(deed, "learners=(")};
  }
}

void note_address(const json& entry, const char* id_field, const char* urls_field, Chronicle& chronicle) {
  if (!entry.contains(urls_field)) return;
  if (const std::optional<Slot> slot = slot_addressed_in(entry.at(urls_field).dump()))
    chronicle.slots[id_at(entry, id_field)] = *slot;
}

// The process may linger for a second after one of these.
bool ends_raft(std::string_view message) {
  return message.starts_with("skipped leadership transfer") || message == "stopping serving peer traffic" ||
         message.ends_with("data-dir used by this member must be removed");
}

}  // namespace

void read_log_line(std::string_view line, LoggedState& state, Chronicle& chronicle) {
  const json entry = json::parse(line, nullptr, false);
  if (!entry.is_object()) return;
  const std::string message = entry.value("msg", "");
  if (message == "added member") {
    note_address(entry, "added-peer-id", "added-peer-peer-urls", chronicle);
  } else if (message == "added remote peer") {
    note_address(entry, "remote-peer-id", "remote-peer-urls", chronicle);
  } else if (message == "removed member") {
    chronicle.removed.insert(id_at(entry, "removed-remote-peer-id"));
  } else if (message == "peer became active") {
    state.active_peers.insert(id_at(entry, "peer-id"));
  } else if (message.starts_with("peer became inactive")) {
    state.active_peers.erase(id_at(entry, "peer-id"));
  } else if (message.starts_with("serving client traffic")) {
    state.has_published = true;
  } else if (ends_raft(message)) {
    state.runs_raft = false;
  } else {
    read_raft_message(message, state, chronicle);
  }
}

}  // namespace raftsim::twin
