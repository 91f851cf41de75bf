#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "model/raft/node.h"

namespace raftsim::replay {

using Json = nlohmann::json;

raft::Options options_from(const Json& json);
Json state_of(const raft::Node& node);
Json to_json(const raft::Configuration& configuration);
Json to_json(const raft::Snapshot& snapshot);

// Recordings leave out whatever is zero, false or empty.
void drop_defaults(Json& object);

// Converts whatever holds entries. An entry has room for a number only, so the configuration
// changes stay here and the entries refer to them.
class Codec {
 public:
  raft::Content content_of(const raft::Change& change);
  raft::Content content_from(const Json& entry);
  raft::Change change_in(const raft::Content& content) const;
  raft::Message message_from(const Json& json);

  void append_entries(const raft::EntryRun& run, Json& list) const;
  Json to_json(const raft::Message& message) const;

 private:
  std::vector<raft::Change> changes_;
};

}  // namespace raftsim::replay
