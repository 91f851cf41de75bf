description: >-
  Changes nothing in etcd, and has the lost machines repaired. No write is lost, but service waits for the repair.
parameters:
  patience: 5m
  repair_time: 40m
when: not writable
for: ${patience}
steps:
  - wait: ${repair_time}
  - {power_on: unreachable, as: repaired}
  - {start: repaired}
  - {wait_until: writable, timeout: 10m}
