name: slow-disk-leader-changes
description: >-
  The leader's disk stalls for 1.2 s every ten minutes, and for 2 s every two hours. The short stalls depose it only
  while a follower holds a short timeout, which is drawn once per term. Longer timers stop all of that, and make a real
  failover slower.
source: https://github.com/openshift/cluster-etcd-operator/issues/499
duration: 12h
events:
  - {every: 10m, stall_disk: leader, for: 1.2s}
  - {at: 65m, every: 2h, stall_disk: leader, for: 2s}
  - {at: 11h55m, kill: leader}
expect: [leader_changes >= 5]
policies:
  - name: longer-timers
    set: {cluster.flags: {heartbeat-interval: 500, election-timeout: 2500}}
    expect: [leader_changes == 1, longest_outage > 2s]
