#pragma once

#include <fstream>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "sim/engine/flow.h"
#include "tools/twin/binaries.h"
#include "tools/twin/child.h"
#include "tools/twin/gateway.h"
#include "tools/twin/log_reader.h"
#include "tools/twin/network.h"

namespace raftsim::twin {

// What the members of one real cluster share.
struct Site {
  const scenario::Scenario& scenario;
  const Binaries& binaries;
  EventLoop& loop;
  engine::Signal& changes;
  Network& network;
  Chronicle chronicle;
  std::set<MemberId> being_removed;
  std::uint64_t histories = 0;  // How often a member has begun a cluster anew.
};

// One real etcd, with its data directory and its machine. On systemd it restarts as Restart=always does.
class Member {
 public:
  Member(Site& site, Slot slot, etcd::Flags flags);

  void copy_log_to(const std::filesystem::path& file);

  // These return false if there was nothing to do.
  bool start(const etcd::Flags& for_this_start = {});
  bool stop();
  bool kill();
  bool set_paused(bool pauses);
  bool power_off();
  bool power_on();

  // An empty machine takes its place, on which nothing starts etcd.
  void replace_node();
  void wipe();
  void edit_flags(const etcd::Flags& flags) { flags_ = flags_.overridden_by(flags); }
  // What `member add` printed, or what a restore was given.
  void use_initial_cluster(std::vector<Slot> members);
  void begin_history() { history_ = ++site_.histories; }
  void share_history_of(const Member& leader) { history_ = leader.history_; }
  // Asks for its revision, and then calls back whether or not it answered.
  void refresh_vitals(EventLoop& loop, Duration timeout, const std::function<void()>& then);

  Slot slot() const { return slot_; }
  const LoggedState& state() const { return state_; }
  const std::optional<Vitals>& vitals() const { return vitals_; }
  // A revision and an index are not read together. They belong together once two answers agree.
  bool vitals_are_steady() const { return vitals_are_steady_; }
  std::uint64_t history() const { return history_; }
  std::optional<raft::Term> term() const { return term_; }
  std::optional<int> exit_code() const { return exit_code_; }
  int restarts() const { return restarts_; }
  const std::string& last_line() const { return last_line_; }
  bool has_logged(std::size_t pattern) const { return patterns_met_.contains(pattern); }

  bool is_enrolled() const { return is_enrolled_; }
  bool is_powered() const { return site_.network.station(slot_) != nullptr; }
  bool is_booting() const { return boot_alarm_.due() != kNever; }
  bool is_alive() const { return process_.has_value(); }
  bool is_paused() const { return is_paused_; }
  bool will_restart() const { return restart_alarm_.due() != kNever; }
  bool has_data() const;
  // Its Raft node runs, and is not paused.
  bool is_active() const { return state_.runs_raft && !is_paused_; }
  bool is_serving() const { return is_active() && state_.has_published && !is_stopping_; }
  bool is_leader() const { return is_active() && state_.leads; }
  bool is_learner() const { return state_.configuration.learners.contains(state_.id); }

 private:
  void launch(const etcd::Flags& for_this_start);
  void on_line(std::string_view line);
  void on_exit(int code);
  void on_booted();
  void forget_process();
  bool is_supervised() const;

  Site& site_;
  Slot slot_;
  etcd::Flags flags_;
  std::optional<Child> process_;
  LoggedState state_;
  std::optional<Vitals> vitals_;
  std::optional<raft::Term> term_;
  std::optional<int> exit_code_;
  std::uint64_t history_ = 0;
  int restarts_ = 0;
  bool vitals_are_steady_ = false;
  bool is_enrolled_ = false;
  bool is_enabled_ = false;
  bool is_paused_ = false;
  bool is_stopping_ = false;
  std::set<std::size_t> patterns_met_;
  std::string last_line_;
  std::ofstream log_copy_;
  Lifetime process_lifetime_;
  engine::Alarm restart_alarm_;
  engine::Alarm boot_alarm_;
};

}  // namespace raftsim::twin
