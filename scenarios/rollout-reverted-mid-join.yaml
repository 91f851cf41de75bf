name: rollout-reverted-mid-join
description: >-
  Cluster API starts a second control-plane machine, and a revert deletes it seconds later. It has no node yet, so the
  controller skips the member's removal, although etcd has joined.
source: https://github.com/kubernetes-sigs/cluster-api/issues/11772
duration: 30m
cluster: {platform: kubeadm, etcd: 3.5.16, kubernetes: "1.31", members: [old]}
events:
  - {at: 2m, kubeadm_join: new}
  - {after: 6s, power_off: new}
expect: [not writable, voters == 2]
policies:
  - name: remove-before-deleting
    set: {events.1: {after: 6s, steps: [{member_remove: new}, {power_off: new}]}}
    expect: [writable, voters == 1, longest_outage < 3s]
  - use: force-new-cluster
    expect: [writable, writes_lost <= 2]
    tolerate: [revision_rollback]
