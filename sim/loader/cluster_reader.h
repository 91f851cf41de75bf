#pragma once

#include "sim/loader/reading.h"

namespace raftsim::loader {

void read_cluster(const Reading& reading, const schema::Cluster& written);
void read_network(const Reading& reading, const schema::Network& written);

// Makes room for a member that a step adds.
void add_spare_member(const Reading& reading, const std::string& name);
void add_spare_pods(const Reading& reading, std::size_t replicas, const input::Place& place);

}  // namespace raftsim::loader
