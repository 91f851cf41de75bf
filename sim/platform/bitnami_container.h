#pragma once

#include <functional>

#include "model/platform/bitnami.h"
#include "sim/platform/container.h"

namespace raftsim::platform {

// The Bitnami image of chart 8.3.4: its start-up script, etcd, and its preStop hook.
class BitnamiContainer final : public Container {
 public:
  // How many addresses the headless Service has.
  using CountAddresses = std::function<std::size_t()>;

  BitnamiContainer(world::World& world, Slot slot, CountAddresses count_addresses);

  void on_exit(ExitHandler handler) override { exit_handler_ = std::move(handler); }
  void install(const world::Launch& launch, etcd::Founded founded) override;
  void start(world::Launch launch) override;
  void run_stop_hook(const std::function<void()>& done) override;
  void terminate() override;
  void kill() override;
  void on_power_lost() override { abandon_scripts(); }
  void wipe_data() override;
  void discard_volume() override;
  bool keep_initial_cluster(const std::vector<Slot>& members, MemberId id) override;

 private:
  enum class Phase : std::uint8_t { kDown, kScript, kEtcd };
  using Step = void (BitnamiContainer::*)();

  scenario::Slots other_endpoints() const;
  world::CallPlan etcdctl(world::Request request, checks::Actor actor) const;
  void choose(bitnami::Startup startup);

  void test_gate(Step then);
  void test_next_endpoint();
  void start_on_old_data();
  void bootstrap();
  void join_when_healthy();
  void add_member(bool retries);
  void update_member();
  void store_member_id();
  MemberId listed_id() const;
  void run_etcd();

  void on_etcd_exit(int code);
  void fail(std::string text);
  void exit(checks::ExitCause cause, int code, std::string text);
  void abandon_scripts();

  world::World& world_;
  Slot slot_;
  CountAddresses count_addresses_;
  ExitHandler exit_handler_;
  bitnami::Markers markers_;
  Phase phase_ = Phase::kDown;
  world::Launch launch_;

  scenario::Slots untested_;
  std::size_t healthy_ = 0;
  bool gate_passed_ = false;
  Step after_gate_ = nullptr;

  engine::Flow script_;
  world::Call script_call_;
  engine::Flow hook_;
  world::Call hook_call_;
};

}  // namespace raftsim::platform
