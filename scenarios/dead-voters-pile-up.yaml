name: dead-voters-pile-up
description: >-
  Instances are replaced faster than their dead voters are pruned, until three of seven are left. It was reported on
  Vault; etcd needs its strict check off to get there.
source: https://github.com/hashicorp/vault/issues/18004
duration: 1h
cluster:
  etcd: 3.5.16
  members: [a, b, c, d, e]
  flags: {strict-reconfig-check: false}
events:
  - {at: 5m, power_off: [a, b]}
  - after: 10m
    steps: [{member_add: f}, {start: f}, {wait_until: healthy(f)}, {member_add: g}, {start: g}]
  - {after: 10m, power_off: [c, d]}
expect: [voters == 7, not writable]
policies:
  - use: prune-dead-voters
    expect: [voters == 3, writable, fault_tolerance == 1]
