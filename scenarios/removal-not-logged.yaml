name: removal-not-logged
description: >-
  The other path to the APISIX incident. etcd exits before the hook has logged its removal, so the script keeps asking
  for an id that is gone. The report's logs end too early to show which path it took, and no source gives the odds.
source: https://github.com/bitnami/bitnami-docker-etcd/issues/27
duration: 2h
cluster:
  platform: bitnami
  helm: {name: apisix-etcd, namespace: apisix, chart: 8.3.4}
  timings: {hook_logging: 100ms}
events:
  - {at: 10m, delete_pod: apisix-etcd-2}
expect: [voters == 2, exit_code(apisix-etcd-2) == 1, restarts(apisix-etcd-2) > 10]
policies:
  - name: state-existing
    description: It cures only the other path.
    set: {cluster.helm.values.initialClusterState: existing}
    expect: [voters == 2]
  - name: keep-member
    set: {cluster.helm.values.removeMemberOnContainerTermination: false}
    expect: [fault_tolerance == 1]
  - use: replace-through-learner
    expect: [fault_tolerance == 1]
