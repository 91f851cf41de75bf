name: daily-re-render
description: >-
  The other candidate trigger for the APISIX incident. Argo CD renders the chart anew each day, a fresh key changes the
  pod template, and the rollout stalls on the third member. The report cannot settle which trigger it met; this one
  better fits a pod that was back within twelve seconds.
source: https://github.com/bitnami/charts/issues/9417
start: 2022-09-28 12:00
timezone: Europe/Berlin
duration: 3d
cluster:
  platform: bitnami
  helm: {name: apisix-etcd, namespace: apisix, chart: 8.3.4}
events:
  - {cron: "0 5 * * *", rollout: all}
expect:
  - member_removals == 1
  - not ready(apisix-etcd-2) and restarts(apisix-etcd-0) == 0
  - voters == 3 and fault_tolerance == 0
policies:
  - name: keep-member
    set: {cluster.helm.values.removeMemberOnContainerTermination: false}
    expect: [member_removals == 0, fault_tolerance == 1, downtime == 0]
  - name: chart-12
    set: {cluster.helm.chart: 12.0.20}
    expect: [member_removals == 0, fault_tolerance == 1]
