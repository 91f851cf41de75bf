#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/etcd/bootstrap.h"
#include "sim/world/call.h"

namespace raftsim::world {

// What a member without a log asks its peers before Raft starts. All that time its port is bound
// but silent, so two such members can wait for each other for ever.
class FirstStartTalks {
 public:
  using Done = std::function<void(etcd::FirstStart)>;

  FirstStartTalks(World& world, Slot self, const etcd::Settings& settings, Done done);

 private:
  const Replica* answering(Slot peer) const;
  bool refuses(Slot peer) const;
  void ask_for_members(std::size_t next);
  void decide(const std::optional<etcd::PeerAnswer>& answer);
  void ask_for_version(std::size_t next);
  void ask_about_downgrade(std::size_t next);
  void finish(etcd::FirstStart outcome);

  World& world_;
  Slot self_;
  const etcd::Settings& settings_;
  Done done_;
  engine::Flow flow_;
  Call call_;
  std::vector<Slot> peers_;
  etcd::Founded joined_;
  std::optional<Version> oldest_version_;
};

}  // namespace raftsim::world
