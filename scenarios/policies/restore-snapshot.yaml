description: >-
  Restores the newest scheduled backup onto the members that survive. Writes since that backup are lost, and
  clients see the revision fall.
parameters:
  patience: 5m
when: not writable
for: ${patience}
steps:
  - {assert: backups > 0}
  - {stop: survivors, as: hosts}
  - {wipe: hosts}
  - {snapshot_restore: latest, into: hosts}
  - {start: hosts}
  - {wait_until: writable, timeout: 10m}
