description: >-
  Restores the newest scheduled backup onto the machines that have power, and replaces the rest. Writes since that
  backup are lost, and clients see the revision fall.
parameters:
  patience: 5m
  snapshot: latest
  bump: 0
when: not writable
for: ${patience}
steps:
  - {replace_node: all, if: count(offline) == count(all) and backups > 0}
  - {stop: all, except: offline, as: hosts}
  - snapshot_restore: ${snapshot}
    into: hosts
    bump_revision: ${bump}
    overwrite: true
    on_failure: [{start: hosts}]
  # A restore fences nobody: old members that come back would serve the old data beside the new.
  - {isolate: all, except: hosts, as: gone}
  - {start: hosts}
  - {wait_until: healthy(hosts), timeout: 10m}
  - {replace_node: gone}
  - {use: replace-through-learner, with: {members: gone}}
