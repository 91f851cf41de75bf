// The Raft library's log lines, as etcd passes them on.

#include <fmt/format.h>

#include <iterator>

#include "model/etcd/log_line.h"

namespace raftsim::etcd {
namespace {

using Kind = raft::Notice::Kind;

enum class Level : std::uint8_t { kInfo, kWarning, kPanic };

void write_line(const LogContext& context, Level level, const std::string& text, std::string& out) {
  const auto sink = std::back_inserter(out);
  const bool is_info = level == Level::kInfo;
  if (context.logger == Logger::kZap) {
    const char* const severity = level == Level::kPanic ? "panic" : "warn";
    fmt::format_to(sink,
                   R"({{"level":"{}","ts":"{}","logger":"raft","caller":"etcdserver/zap_raft.go:{}","msg":"{}"}})"
                   "\n",
                   is_info ? "info" : severity,
                   absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", context.time, absl::UTCTimeZone()), is_info ? 77 : 85,
                   text);
  } else {
    const char* const severity = level == Level::kPanic ? "" : "WARN: ";
    fmt::format_to(sink, "raft{} {}{}\n", absl::FormatTime("%Y/%m/%d %H:%M:%S", context.time, absl::UTCTimeZone()),
                   is_info ? "INFO: " : severity, text);
  }
  if (level == Level::kPanic) fmt::format_to(sink, "panic: {}\n", text);
}

std::string_view leader_change_pattern(const raft::Notice& notice) {
  if (!notice.leader) return "raft.node: {self} lost leader {from} at term {term}";
  if (!notice.message.from) return "raft.node: {self} elected leader {leader} at term {term}";
  return "raft.node: {self} changed leader from {from} to {leader} at term {term}";
}

std::string_view pattern_of(const raft::Notice& notice) {
  switch (notice.kind) {
    case Kind::kBecameFollower: return "{self} became follower at term {term}";
    case Kind::kBecamePreCandidate: return "{self} became pre-candidate at term {term}";
    case Kind::kBecameCandidate: return "{self} became candidate at term {term}";
    case Kind::kBecameLeader: return "{self} became leader at term {term}";
    case Kind::kStartedElection: return "{self} is starting a new election at term {term}";
    case Kind::kRequestedVote: return "{self} [{own_log}] sent {type} request to {to} at term {term}";
    case Kind::kCountedVote:
      return notice.message.reject ? "{self} received {type} rejection from {from} at term {term}"
                                   : "{self} received {type} from {from} at term {term}";
    case Kind::kGrantedVote:
      return "{self} [{own_log}, vote: {vote}] cast {type} for {from} [{their_log}] at term {term}";
    case Kind::kRejectedVote:
      return "{self} [{own_log}, vote: {vote}] rejected {type} from {from} [{their_log}] at term {term}";
    case Kind::kIgnoredVoteInLease:
      return "{self} [{own_log}, vote: {vote}] ignored {type} from {from} [{their_log}] at term {term}: lease is not "
             "expired (remaining ticks: {lease})";
    case Kind::kSawHigherTerm:
      return "{self} [term: {term}] received a {type} message with higher term from {from} [term: {their_term}]";
    case Kind::kLostQuorum: return "{self} stepped down to follower since quorum is not active";
    case Kind::kLeaderChanged: return leader_change_pattern(notice);
    case Kind::kStartedTransfer: return "{self} [term {term}] starts to transfer leadership to {to}";
    case Kind::kToldToCampaign:
      return "{self} [term {term}] received MsgTimeoutNow from {from} and starts an election to get leadership.";
    case Kind::kIgnoredChange:
      return "{self} ignoring conf change: possible unapplied conf change at index {index} (applied to {commit})";
    case Kind::kRestoredSnapshot: return "{self} [commit: {last}] restored snapshot [index: {last}, term: {last_term}]";
    case Kind::kCommitOutOfRange:
      return "tocommit({commit}) is out of range [lastIndex({last})]. Was the raft log corrupted, truncated, or lost?";
    case Kind::kRejectedAppend: return "";  // Logged only at debug level.
  }
  return "";
}

}  // namespace

void render(const LogContext& context, const raft::Notice& notice, std::string& out) {
  const std::string_view pattern = pattern_of(notice);
  if (pattern.empty()) return;
  const raft::Header& message = notice.message;
  const auto position = [](raft::Term term, raft::Index index) {
    return fmt::format("logterm: {}, index: {}", term.value, index.value);
  };
  using fmt::arg;
  const std::string text = fmt::format(
      fmt::runtime(pattern), arg("self", to_hex(context.self)), arg("term", notice.state.term.value),
      arg("vote", to_hex(notice.state.vote)), arg("leader", to_hex(notice.leader)),
      arg("last", notice.last.index.value), arg("last_term", notice.last.term.value),
      arg("own_log", position(notice.last.term, notice.last.index)),
      arg("their_log", position(message.log_term, message.index)), arg("type", name_of(message.type)),
      arg("from", to_hex(message.from)), arg("to", to_hex(message.to)), arg("their_term", message.term.value),
      arg("index", message.index.value), arg("commit", message.commit.value), arg("lease", notice.lease_ticks_left));
  const Level mild = notice.kind == Kind::kLostQuorum ? Level::kWarning : Level::kInfo;
  write_line(context, notice.kind == Kind::kCommitOutOfRange ? Level::kPanic : mild, text, out);
}

void render(const LogContext& context, const raft::Configuration& switched_to, std::string& out) {
  const auto decimal = [](const raft::MemberSet& set) {
    std::vector<std::uint64_t> ids(set.size());
    std::ranges::transform(set, ids.begin(), &MemberId::value);
    return fmt::format("({})", fmt::join(ids, " "));
  };
  std::string text =
      fmt::format("{} switched to configuration voters={}", to_hex(context.self), decimal(switched_to.voters));
  if (!switched_to.learners.empty()) text += " learners=" + decimal(switched_to.learners);
  write_line(context, Level::kInfo, text, out);
}

}  // namespace raftsim::etcd
