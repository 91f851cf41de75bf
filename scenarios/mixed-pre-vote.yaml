name: mixed-pre-vote
description: >-
  During an upgrade to pre-vote, one member ends up with the higher term and the shorter log, and the third is down. Old
  Raft code elected nobody; answering a stale pre-vote lets the longer log win.
source: https://github.com/etcd-io/etcd/issues/8501
duration: 10m
cluster:
  etcd: 3.4.14
  members: [{name: a, flags: {pre-vote: true}}, {name: b, flags: {pre-vote: true}}, c]
events:
  - {at: 30s, move_leader: a}
  - {after: 1s, isolate: c}
  - {after: 1m, kill: a}
  - {stop: c}
  - {heal: all}
  - {start: c, flags: {pre-vote: true}}
expect: [is_leader(b), term(b) > 30, writes_lost == 0, longest_outage < 10s]
policies:
  - name: pre-vote-everywhere
    set: {cluster.flags.pre-vote: true}
    expect: [is_leader(b), term(b) < 10]
