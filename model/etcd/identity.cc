#include "model/etcd/identity.h"

// OpenSSL 3's newer interface loads providers first, which takes longer than most runs.
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>

namespace raftsim::etcd {
namespace {

std::uint64_t leading_sha1_bytes(const void* bytes, std::size_t size) {
  SHA_CTX context;
  std::array<unsigned char, SHA_DIGEST_LENGTH> hash{};
  SHA1_Init(&context);
  SHA1_Update(&context, bytes, size);
  SHA1_Final(hash.data(), &context);
  return boost::endian::load_big_u64(hash.data());
}

MemberId hash_url(const Address& address, std::string_view suffix) {
  const std::string input = address.peer_url + std::string(suffix);
  return {leading_sha1_bytes(input.data(), input.size())};
}

}  // namespace

MemberId derive_member_id(const Address& address, std::string_view token) {
  return address.given_id ? address.given_id : hash_url(address, token);
}

MemberId added_member_id(const Address& address, std::chrono::sys_seconds now) {
  return hash_url(address, std::to_string(now.time_since_epoch().count()));
}

ClusterId derive_cluster_id(std::vector<MemberId> founders) {
  std::ranges::sort(founders);
  for (MemberId& id : founders) boost::endian::native_to_big_inplace(id.value);
  return {leading_sha1_bytes(founders.data(), founders.size() * sizeof(MemberId))};
}

}  // namespace raftsim::etcd
