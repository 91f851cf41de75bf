description: >-
  The short cut: forces a new cluster on any survivor, fences nobody, and leaves the flag in. It can lose writes and
  split the brain, and it ends with one member.
parameters:
  patience: 5m
when: not writable
for: ${patience}
steps:
  - {stop: survivor, as: seed}
  - {set_flags: seed, flags: {force-new-cluster: true}}
  - {start: seed}
  - {wait_until: writable, timeout: 10m}
