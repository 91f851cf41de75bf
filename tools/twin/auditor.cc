#include "tools/twin/auditor.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include "tools/twin/etcd_arguments.h"

namespace raftsim::twin {
namespace {

namespace fs = std::filesystem;

constexpr Duration kPollInterval = 250ms;
constexpr Duration kVitalsTimeout = 2s;
constexpr Duration kHistoryTimeout = 20s;
constexpr Duration kAuditInterval = 2s;
// An audit reads every key, so as the keys grow the pauses do, and the load stays slight.
constexpr int kAuditPauseFactor = 50;
// A condition is judged again at every log line, and an answer this young will do.
constexpr Duration kFreshness = 10ms;

bool contradict(const History& one, const History& other) {
  return std::ranges::any_of(one, [&](const auto& entry) {
    const auto same_revision = other.find(entry.first);
    return same_revision != other.end() && same_revision->second != entry.second;
  });
}

bool differ_at_one_index(const Member& one, const Member& other) {
  return one.vitals_are_steady() && other.vitals_are_steady() && one.vitals()->applied == other.vitals()->applied &&
         one.vitals()->revision != other.vitals()->revision;
}

// Keys stand as plain text in both the log and the database.
void strike_writes_in_file(const fs::path& path, std::set<WriteId>& missing) {
  std::error_code vanished;
  const std::uintmax_t size = fs::file_size(path, vanished);
  if (vanished || path.extension() == ".tmp") return;
  std::string bytes(size, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size));
  for (std::size_t key = bytes.find(kKeyPrefix); key != std::string::npos; key = bytes.find(kKeyPrefix, key + 1)) {
    if (const auto write = write_named(std::string_view(bytes).substr(key + kKeyPrefix.size()))) missing.erase(*write);
  }
}

std::uint64_t count_missing_from_disks(std::set<WriteId> missing, const scenario::Slots& members) {
  for (const Slot member : members) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data_folder(member), absent)) {
      if (!missing.empty()) strike_writes_in_file(entry.path(), missing);
    }
  }
  return missing.size();
}

}  // namespace

Auditor::Auditor(Cluster& cluster)
    : cluster_(cluster),
      loop_(cluster.site().loop),
      poll_alarm_(loop_.agenda(), [this] { poll_vitals(); }),
      audit_alarm_(loop_.agenda(), [this] { audit(); }) {
  poll_alarm_.set_in(kPollInterval);
  audit_alarm_.set_in(kAuditInterval);
}

void Auditor::poll_vitals() {
  poll_alarm_.set_in(kPollInterval);
  // No log tells when a stalled stream moves again.
  cluster_.site().changes.notify();
  for (Member& member : cluster_.members()) {
    if (!member.is_serving() || !polls_under_way_.insert(member.slot()).second) continue;
    member.refresh_vitals(loop_, kVitalsTimeout, [this, &member] {
      polls_under_way_.erase(member.slot());
      look_for_divergence({});
    });
  }
}

void Auditor::refresh_vitals() {
  if (vitals_read_at_ != kNever && now() - vitals_read_at_ < kFreshness) return;
  vitals_read_at_ = now();
  EventLoop aside;
  int awaited = 0;
  for (Member& member : cluster_.members()) {
    if (!member.is_serving()) continue;
    ++awaited;
    member.refresh_vitals(aside, kVitalsTimeout, [&] { --awaited; });
  }
  aside.run_until([&] { return awaited == 0; });
}

void Auditor::gather_histories(EventLoop& loop, const std::function<void(const Histories&)>& then) {
  const auto histories = std::make_shared<Histories>();
  const auto awaited = std::make_shared<std::ptrdiff_t>(std::ranges::count_if(cluster_.members(), &Member::is_serving));
  if (*awaited == 0) return then({});
  for (const Member& member : cluster_.members()) {
    if (!member.is_serving()) continue;
    read_history(loop, member.slot(), kHistoryTimeout, [=, slot = member.slot()](std::optional<History> history) {
      if (history) histories->emplace(slot, std::move(*history));
      if (--*awaited == 0) then(*histories);
    });
  }
}

void Auditor::audit() {
  gather_histories(loop_, [this, began = now()](const Histories& histories) {
    const Duration took = now() - began;
    // After a long wait for one member, the others' answers may be those of earlier processes.
    const bool is_stale = took > kAuditInterval;
    if (!is_stale) look_for_divergence(histories);
    audit_alarm_.set_in(is_stale ? took : std::max(kAuditInterval, kAuditPauseFactor * took));
  });
}

const Auditor::Histories& Auditor::present_histories() {
  if (histories_read_at_ == now()) return histories_;
  EventLoop aside;
  bool is_gathered = false;
  gather_histories(aside, [&](const Histories& histories) {
    histories_ = histories;
    is_gathered = true;
  });
  aside.run_until([&] { return is_gathered; });
  histories_read_at_ = now();
  return histories_;
}

void Auditor::look_for_divergence(const Histories& histories) {
  for (const Member& member : cluster_.members()) {
    const Member* leader = cluster_.working_leader_of(member);
    if (leader == nullptr || !member.is_serving()) continue;
    const auto own = histories.find(member.slot());
    const auto leaders = histories.find(leader->slot());
    const bool are_known = own != histories.end() && leaders != histories.end();
    if (differ_at_one_index(member, *leader) || (are_known && contradict(own->second, leaders->second)))
      diverged_ = true;
  }
}

bool Auditor::has_diverged() {
  if (!diverged_) look_for_divergence(present_histories());
  return diverged_;
}

std::uint64_t Auditor::count_lost(const std::set<WriteId>& acknowledged) {
  std::optional<std::uint64_t> worst;
  for (const auto& [slot, history] : present_histories()) {
    if (!cluster_.has_quorum(cluster_.member(slot))) continue;
    std::set<WriteId> missing = acknowledged;
    for (const auto& entry : history) missing.erase(entry.second);
    worst = std::max<std::uint64_t>(worst.value_or(0), missing.size());
  }
  return worst ? *worst : count_missing_from_disks(acknowledged, cluster_.all_slots());
}

}  // namespace raftsim::twin
