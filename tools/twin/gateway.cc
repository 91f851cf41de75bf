#include "tools/twin/gateway.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

namespace raftsim::twin {
namespace {

using nlohmann::json;

constexpr std::size_t kKeyDigits = 10;

// The gateway writes 64-bit numbers as strings, and leaves out a zero.
std::uint64_t number_at(const json& object, const char* name) {
  const auto field = object.find(name);
  std::uint64_t number = 0;
  if (field == object.end()) return 0;
  if (field->is_number_unsigned()) return field->get<std::uint64_t>();
  return field->is_string() && absl::SimpleAtoi(field->get_ref<const std::string&>(), &number) ? number : 0;
}

etcd::Revision revision_of(const json& reply) { return {number_at(reply.at("header"), "revision")}; }

void call(EventLoop& loop, Slot member, const std::string& path, const json& request, Duration timeout,
          std::function<void(const absl::Status&, const json&)> then) {
  loop.post(member, path, request.dump(), timeout,
            [then = std::move(then)](const absl::Status& outcome, const std::string& body) {
              const json reply = json::parse(body, nullptr, false);
              if (!outcome.ok() || reply.contains("header")) return then(outcome, reply);
              then(absl::UnavailableError(reply.is_object() ? reply.value("message", body) : body), reply);
            });
}

History history_in(const json& reply) {
  History history;
  if (!reply.contains("kvs")) return history;
  for (const json& entry : reply.at("kvs")) {
    std::string key;
    if (!absl::Base64Unescape(entry.value("key", ""), &key) || !key.starts_with(kKeyPrefix)) continue;
    if (const std::optional<WriteId> write = write_named(std::string_view(key).substr(kKeyPrefix.size())))
      history[{number_at(entry, "mod_revision")}] = *write;
  }
  return history;
}

}  // namespace

std::string key_of(WriteId write) { return fmt::format("{}{:0{}}", kKeyPrefix, write.value, kKeyDigits); }

std::optional<WriteId> write_named(std::string_view digits) {
  if (digits.size() < kKeyDigits) return std::nullopt;
  WriteId write;
  const char* const end = digits.data() + kKeyDigits;
  return std::from_chars(digits.data(), end, write.value).ptr == end ? std::optional{write} : std::nullopt;
}

std::optional<etcd::Revision> revision_in(std::string_view text) {
  const json reply = json::parse(text, nullptr, false);
  return reply.contains("header") ? std::optional{revision_of(reply)} : std::nullopt;
}

void put(EventLoop& loop, Slot member, WriteId write, Duration timeout,
         std::function<void(const absl::Status&, etcd::Revision)> then) {
  call(loop, member, "/v3/kv/put", {{"key", absl::Base64Escape(key_of(write))}}, timeout,
       [then = std::move(then)](const absl::Status& outcome, const json& reply) {
         then(outcome, outcome.ok() ? revision_of(reply) : etcd::Revision{});
       });
}

void read_vitals(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<Vitals>)> then) {
  call(loop, member, "/v3/maintenance/status", json::object(), timeout,
       [then = std::move(then)](const absl::Status& outcome, const json& reply) {
         if (!outcome.ok()) return then(std::nullopt);
         then(Vitals{revision_of(reply), raft::Index{number_at(reply, "raftAppliedIndex")}});
       });
}

void read_revision(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<Vitals>)> then) {
  call(loop, member, "/v3/kv/range", {{"key", absl::Base64Escape("key")}, {"serializable", true}}, timeout,
       [then = std::move(then)](const absl::Status& outcome, const json& reply) {
         then(outcome.ok() ? std::optional{Vitals{revision_of(reply)}} : std::nullopt);
       });
}

void read_history(EventLoop& loop, Slot member, Duration timeout, std::function<void(std::optional<History>)> then) {
  const std::string every_key = absl::Base64Escape(std::string(1, '\0'));
  call(loop, member, "/v3/kv/range",
       {{"key", every_key}, {"range_end", every_key}, {"keys_only", true}, {"serializable", true}}, timeout,
       [then = std::move(then)](const absl::Status& outcome, const json& reply) {
         then(outcome.ok() ? std::optional{history_in(reply)} : std::nullopt);
       });
}

}  // namespace raftsim::twin
