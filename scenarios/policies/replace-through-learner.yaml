description: >-
  Removes each lost member, and brings it back empty as a learner, which is promoted once it has caught up. The quorum
  never counts on a member that is not yet running.
parameters:
  patience: 5m
  members: unreachable
  learner: true
when: writable and count(unreachable) > 0
for: ${patience}
steps:
  # All go first, because etcd refuses an add while a dead voter is listed.
  - {select: "${members}", as: newcomers}
  - for_each: newcomers
    as: newcomer
    steps:
      - {member_remove: newcomer, if: is_member(newcomer), retry: 12}
  - for_each: newcomers
    as: newcomer
    steps:
      - {replace_node: newcomer, if: not powered(newcomer)}
      - {stop: newcomer}
      - {wipe: newcomer}
      - {member_add: newcomer, learner: "${learner}", if: not is_member(newcomer), retry: 12}
      - {start: newcomer}
      - {wait_until: healthy(newcomer), timeout: 10m}
      - {member_promote: newcomer, if: is_learner(newcomer), retry: 12}
