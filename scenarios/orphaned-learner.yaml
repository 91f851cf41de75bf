name: orphaned-learner
description: >-
  A k3s server is added as a learner, and dies before it registers. Writes go on, but every later join fails on the limit
  of one learner.
source: https://github.com/k3s-io/k3s/issues/2306
duration: 30m
cluster:
  etcd: 3.4.13
  members: [a, b, c]
  flags: {heartbeat-interval: 500, election-timeout: 5000}
events:
  - {at: 2m, member_add: dead, learner: true}
  - at: 15m
    steps:
      - {member_add: next, learner: true}
      - {start: next}
      - {member_promote: next, retry: 5}
    on_failure: continue
expect: [voters == 3, learners == 1, downtime == 0]
policies:
  - name: drop-stalled-learners
    description: What k3s does since.
    when: learners > 0
    for: 5m
    steps: [{member_remove: learners}]
    expect: [voters == 4, learners == 0, downtime == 0]
