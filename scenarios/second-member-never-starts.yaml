name: second-member-never-starts
description: >-
  A second voter is added to a cluster of one, and never starts. The quorum is now two, so nothing commits, not even the
  removal that would undo it.
source: https://github.com/etcd-io/etcd/issues/3505
duration: 30m
cluster: {members: [a]}
events:
  - {at: 2m, member_add: b}
  - {after: 1m, member_remove: b, on_failure: continue}
expect: [not writable, voters == 2]
policies:
  - name: join-as-learner
    set: {events.0.learner: true}
    expect: [downtime == 0, voters == 1]
  - name: start-it
    when: not writable
    for: 5m
    steps: [{start: b}]
    expect: [writable, voters == 2]
  - use: force-new-cluster-naive
    expect: [writable, voters == 1]
