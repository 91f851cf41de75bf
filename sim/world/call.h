#pragma once

#include <functional>
#include <optional>

#include "sim/checks/timeline.h"
#include "sim/engine/flow.h"
#include "sim/world/request.h"

namespace raftsim::world {

class Replica;
class World;

inline constexpr Duration kEtcdctlStartTime = 20ms;
inline constexpr Duration kEtcdctlTimeout = 5s;

enum class Port : std::uint8_t {
  kClient,  // Answers only once the member has published itself.
  kPeer,    // Answers as soon as Raft runs. So does the metrics port.
};

struct CallPlan {
  Request request;
  scenario::Slots endpoints;  // Empty: any member.
  std::optional<Slot> from;   // Empty: from outside the members' network, where no cut applies.
  Port port = Port::kClient;
  Duration start_time = kEtcdctlStartTime;
  Duration timeout = kEtcdctlTimeout;
  checks::Actor actor = checks::Actor::kScenario;
};

// One run of etcdctl, or one HTTP request: find a member that answers, ask it, and give up in time.
class Call final : private Caller {
 public:
  using Done = std::function<void(const Reply&)>;

  explicit Call(World& world);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() override { cancel(); }

  void start(CallPlan plan, Done done);
  void cancel();

 private:
  Replica* best_endpoint() const;
  int merit_of(Slot slot) const;
  void connect();
  void send(Replica& endpoint);
  void take_reply(Reply reply) override;
  void withdraw();
  void finish();

  World& world_;
  engine::Flow flow_;
  CallPlan plan_;
  Done done_;
  Instant deadline_;
  std::optional<Slot> waiting_on_;
  Reply reply_;
};

}  // namespace raftsim::world
