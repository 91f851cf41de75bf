name: preemptible-majority
description: >-
  Two of three preemptible nodes vanish together, and their members' data with them. The capacity is back within minutes,
  but the cluster is not.
source: https://github.com/coreos/etcd-operator/issues/1972
duration: 1h
cluster:
  platform: bitnami
  helm: {values: {removeMemberOnContainerTermination: false, initialClusterState: existing, persistence: {enabled: false}}}
events:
  - {at: 10m, preempt: [etcd-1, etcd-2]}
expect: [not writable, powered(all)]
policies:
  - name: keep-volumes
    set: {cluster.helm.values.persistence.enabled: true}
    expect: [fault_tolerance == 1, longest_outage < 4m]
  - use: k3s-cluster-reset
    expect: [writable, fault_tolerance == 1, writes_lost <= 2]
    tolerate: [revision_rollback]
