name: hook-fires-one-last-time
description: >-
  An upgrade turns the Bitnami chart's preStop hook off, but the pods that it replaces still carry it. With the state
  pinned to new, the first of them never comes back.
source: https://github.com/bitnami/bitnami-docker-etcd/issues/46
duration: 1h
cluster:
  platform: bitnami
  helm: {chart: 8.3.4, values: {initialClusterState: new}}
events:
  - {at: 5m, helm_upgrade: all, values: {removeMemberOnContainerTermination: false}}
expect: [member_removals == 1, fault_tolerance == 0, not ready(etcd-2)]
policies:
  - name: upgrade-as-existing
    description: Every member is still removed once, but each is added again.
    set: {cluster.helm.values.initialClusterState: existing}
    expect: [member_removals == 3, fault_tolerance == 1]
  - name: hook-off-from-the-start
    set: {cluster.helm.values.removeMemberOnContainerTermination: false}
    expect: [member_removals == 0, fault_tolerance == 1]
