description: >-
  Removes each lost member, and adds it again empty, as a voter. Until it runs, it counts toward the quorum.
parameters:
  patience: 5m
when: writable and count(unreachable) > 0
for: ${patience}
steps:
  - {use: replace-through-learner, with: {learner: false}}
