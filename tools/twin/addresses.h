#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/ids.h"

// Every address that a real member or client is given. They exist only inside the twin's namespaces.
namespace raftsim::twin {

// Reserved for documentation by RFC 5737, so no real network routes it.
inline constexpr std::string_view kSubnet = "192.0.2.";
inline constexpr std::uint16_t kClientPort = 2379;
inline constexpr std::uint16_t kPeerPort = 2380;

// The last byte of an address is its slot plus one.
inline std::string address_of(Slot slot) { return std::string(kSubnet) + std::to_string(slot.value + 1); }
inline std::string client_url(Slot slot) { return "http://" + address_of(slot) + ":" + std::to_string(kClientPort); }
inline std::string peer_url(Slot slot) { return "http://" + address_of(slot) + ":" + std::to_string(kPeerPort); }

inline std::optional<Slot> slot_addressed_in(std::string_view text) {
  const std::size_t subnet = text.find(kSubnet);
  if (subnet == std::string_view::npos) return std::nullopt;
  std::size_t host = 0;
  std::from_chars(text.data() + subnet + kSubnet.size(), text.data() + text.size(), host);
  return host > 0 ? std::optional{slot_at(host - 1)} : std::nullopt;
}

}  // namespace raftsim::twin
