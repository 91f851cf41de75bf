description: >-
  Like restore-snapshot, but moves the revision far forward, so that no client sees it fall. The same writes are
  lost. Needs etcd 3.4.27 or 3.5.10.
parameters:
  patience: 5m
  bump: 1000000000
when: not writable
for: ${patience}
steps:
  - {use: restore-snapshot, with: {bump: "${bump}"}}
