name: restore-moves-revision-back
description: >-
  A backup is restored under clients that keep running, and they see the revision fall. A bump hides that, and loses the
  same writes.
source: https://github.com/kubernetes/kubernetes/issues/118501
duration: 10m
cluster: {etcd: 3.5.10, platform: systemd}
events:
  - {at: 100s, snapshot_save: nightly}
  - {after: 50s, stop: all}
  - {snapshot_restore: nightly, overwrite: true}
  - {start: all}
expect: [revision_rollback, writes_lost > 490, writes_lost < 510]
policies:
  - name: bump-revision
    set: {events.2.bump_revision: 1000000000}
    expect: [not revision_rollback, writes_lost > 490, writes_lost < 510]
