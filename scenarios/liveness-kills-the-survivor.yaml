name: liveness-kills-the-survivor
description: >-
  While two nodes are away, a liveness probe that needs a quorum keeps killing the third member. When they return, it may
  be in its back-off, and is no help.
source: https://github.com/etcd-io/etcd/issues/13340
duration: 1h
cluster: {platform: kubeadm, etcd: 3.5.4, kubernetes: "1.22", members: [a, b, c]}
events:
  - {at: 5m, power_off: [b, c], for: 40m}
expect: [restarts(a) > 4, fault_tolerance == 1]
policies:
  - name: local-liveness-check
    set: {cluster.kubernetes: "1.26"}
    expect: [restarts(a) == 0, fault_tolerance == 1]
