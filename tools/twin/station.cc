#include "tools/twin/station.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_packet.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cstring>

#include "tools/twin/addresses.h"

namespace raftsim::twin {
namespace {

constexpr const char* kCard = "eth0";
constexpr const char* kWire = "wire";
// Without ARP a card addresses its frames to itself, so one address for all makes every card accept them.
// With ARP, a cut would end in "no route to host" instead of silence.
constexpr std::string_view kHardwareAddress = "\x02raft\x01";

template <typename Struct>
std::string bytes_of(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string attribute(std::uint16_t type, std::string_view payload) {
  std::string bytes = bytes_of(rtattr{static_cast<std::uint16_t>(RTA_LENGTH(payload.size())), type});
  bytes += payload;
  bytes.resize(RTA_ALIGN(bytes.size()));
  return bytes;
}

void create_card_and_wire() {
  constexpr std::string_view kPurpose = "create a veth pair in a user namespace";
  const std::string far_end = attribute(VETH_INFO_PEER, bytes_of(ifinfomsg{}) + attribute(IFLA_IFNAME, kWire));
  const std::string link =
      bytes_of(ifinfomsg{}) + attribute(IFLA_IFNAME, kCard) + attribute(IFLA_ADDRESS, kHardwareAddress) +
      attribute(IFLA_LINKINFO, attribute(IFLA_INFO_KIND, "veth") + attribute(IFLA_INFO_DATA, far_end));
  const std::string request = bytes_of(nlmsghdr{static_cast<std::uint32_t>(sizeof(nlmsghdr) + link.size()), RTM_NEWLINK,
                                                NLM_F_REQUEST | NLM_F_CREATE | NLM_F_ACK}) +
                              link;

  const Descriptor kernel(checked(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE), kPurpose));
  checked(send(kernel.get(), request.data(), request.size(), 0), kPurpose);
  struct {
    nlmsghdr header;
    nlmsgerr outcome;
  } reply{};
  checked(recv(kernel.get(), &reply, sizeof reply, 0), kPurpose);
  errno = -reply.outcome.error;
  checked(reply.outcome.error, kPurpose);
}

ifreq request_about(std::string_view device) {
  ifreq request{};
  device.copy(request.ifr_name, IFNAMSIZ - 1);
  return request;
}

// A socket stands for the namespace that it was made in.
void set_up(int socket, const char* device) {
  ifreq request = request_about(device);
  request.ifr_flags = IFF_UP | IFF_NOARP;
  checked(ioctl(socket, SIOCSIFFLAGS, &request), "bring a network device up");
}

// The address is of class C, which gives it its mask.
void set_address(int socket, Slot slot) {
  ifreq request = request_about(kCard);
  sockaddr_in address{.sin_family = AF_INET};
  inet_pton(AF_INET, address_of(slot).c_str(), &address.sin_addr);
  std::memcpy(&request.ifr_addr, &address, sizeof address);
  checked(ioctl(socket, SIOCSIFADDR, &request), "give a network device its address");
}

Descriptor current_namespace() {
  return Descriptor(checked(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC), "open a network namespace"));
}

}  // namespace

Station::Station(Slot slot) {
  const Descriptor home = current_namespace();
  checked(unshare(CLONE_NEWNET), "create a network namespace");
  furnish(slot);
  checked(setns(home.get(), CLONE_NEWNET), "leave a network namespace");
}

void Station::furnish(Slot slot) {
  constexpr std::string_view kPurpose = "open a packet socket";
  constexpr int kOn = 1;
  constexpr int kBufferSize = 4 << 20;  // The kernel grants what it can.
  namespace_ = current_namespace();
  create_card_and_wire();
  wire_ = Descriptor(checked(socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), kPurpose));
  set_up(wire(), "lo");
  set_up(wire(), kWire);
  set_address(wire(), slot);
  checked(setsockopt(wire(), SOL_PACKET, PACKET_VNET_HDR, &kOn, sizeof kOn), kPurpose);
  checked(setsockopt(wire(), SOL_SOCKET, SO_RCVBUF, &kBufferSize, sizeof kBufferSize), kPurpose);
  const sockaddr_ll device{
      .sll_family = AF_PACKET, .sll_protocol = htons(ETH_P_IP), .sll_ifindex = static_cast<int>(if_nametoindex(kWire))};
  checked(bind(wire(), reinterpret_cast<const sockaddr*>(&device), sizeof device), kPurpose);
}

void Station::bring_up() const { set_up(wire(), kCard); }

void Station::enter() const { checked(setns(namespace_.get(), CLONE_NEWNET), "enter a network namespace"); }

}  // namespace raftsim::twin
