name: pod-forms-its-own-cluster
description: >-
  A member takes its data for invalid, and follows the path for a single member. One Service then fronts two clusters,
  and every pod looks healthy.
source: https://github.com/gardener/etcd-druid/issues/361
duration: 10m
cluster: {etcd: 3.4.13, members: [a, b, c]}
events:
  - {at: 2m, kill: c}
  - {wipe: c}
  - {after: 5s, start: c, flags: {initial-cluster: c, initial-cluster-state: new}}
expect: [split_brain, healthy(all), writes_lost > 0, revision_rollback]
policies:
  - name: empty-members-only-join
    set: {events.2: {wait: 1s}}
    when: not running(c)
    for: 5s
    steps: [{use: replace-through-learner}]
    expect: [not split_brain, fault_tolerance == 1]
