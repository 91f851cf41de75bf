name: pruning-shrinks-the-cluster
description: >-
  Three of five servers die one after another. Pruning each keeps writes going, on two copies that nobody was told about;
  a floor keeps the copies, and stops the writes. It was reported on Consul.
source: https://github.com/hashicorp/consul/issues/5922
duration: 2h
cluster: {members: [a, b, c, d, e]}
events:
  - {at: 10m, power_off: a}
  - {after: 30m, power_off: b}
  - {after: 30m, power_off: c}
expect: [not writable, voters == 5]
policies:
  - {name: prune-without-floor, use: prune-dead-voters, with: {floor: 1}, expect: [writable, voters == 2, fault_tolerance == 0]}
  - {name: prune-with-floor, use: prune-dead-voters, with: {floor: 5}, expect: [not writable]}
  - {use: replace-through-learner, expect: [writable, fault_tolerance == 2]}
