#pragma once

#include <functional>

#include "model/platform/bitnami.h"
#include "sim/platform/container.h"
#include "sim/platform/snapshot_shelf.h"

namespace raftsim::platform {

// The Bitnami image: its start-up script, etcd, and its preStop hook.
class BitnamiContainer final : public Container {
 public:
  // What the pods of one release share.
  struct Surroundings {
    const SnapshotShelf& shelf;
    std::function<std::size_t()> count_addresses;  // Of the headless Service.
    // The marker on the snapshot volume: pods that must restore at their next start.
    scenario::Slots told_to_restore;
    etcd::HistoryId restored_history;
  };

  BitnamiContainer(world::World& world, Slot slot, Surroundings& surroundings, const bitnami::Values& values);

  void set_values(const bitnami::Values& values) { values_ = values; }

  void on_exit(ExitHandler handler) override { exit_handler_ = std::move(handler); }
  void install(const world::Launch& launch, etcd::Founded founded) override;
  void start(const world::Launch& launch) override;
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

  const scenario::Slots& initial_cluster() const { return launch_.flags.initial_cluster.value(); }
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
  void restore_backup();
  void launch_temporary_etcd();
  void stop_temporary_etcd(Step then);
  void run_etcd();

  // bitnami_trial_start.cc
  void ask_whether_cluster_exists();
  void try_old_data();
  void wipe_and_rejoin();
  void remove_stale_member();

  void on_etcd_exit(int code);
  void fail(std::string text);
  void exit(checks::ExitCause cause, int code, std::string text);
  void abandon_scripts();

  world::World& world_;
  Slot slot_;
  Surroundings& surroundings_;
  bitnami::Values values_;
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
