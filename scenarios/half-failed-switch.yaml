name: half-failed-switch
description: >-
  A switch drops most traffic between the leader and one follower for six minutes, while both still reach the third. A
  clean cut would change nothing; it is the packets that get through that carry the higher term.
source: https://blog.cloudflare.com/a-byzantine-failure-in-the-real-world/
duration: 15m
cluster: {etcd: 3.4.14, members: [one, two, three]}
events:
  - {at: 1m, move_leader: three}
  - {at: 2m, every: 8s, until: 8m, cut: [one, three], for: 6s}
expect: [max_term > 5, downtime > 500ms]
policies:
  - name: pre-vote
    set: {cluster.flags.pre-vote: true}
    expect: [leader_changes <= 1, downtime == 0]
