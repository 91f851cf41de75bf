description: >-
  Gardener etcd-druid's manual recovery: scale to zero, delete every volume, restore one member from the backup, and
  scale out through learners. Its five-minute delta snapshots bound the writes lost.
parameters:
  patience: 5m
  backup_interval: 5m
set:
  backups: {every: "${backup_interval}"}
when: not writable
for: ${patience}
steps:
  - {assert: backups > 0}
  - {stop: all}
  - {replace_node: offline}
  - {wipe: all}
  - {select: first, as: seed}
  - {select: all, except: seed, as: others}
  - {snapshot_restore: latest, into: seed}
  - {start: seed}
  - {wait_until: healthy(seed), timeout: 10m}
  - {use: replace-through-learner, with: {members: others}}
