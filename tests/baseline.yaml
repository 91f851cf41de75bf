# Written by `raftsim check --update-baseline`. Durations are seconds.
version: 1
seeds: 20
scenarios:
  daily-5am-recycle:
    keep-member:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 0, worst: 0}
      longest_outage: {mean: 0, worst: 0}
      time_without_tolerance: {mean: 995.561526, worst: 995.708763}
      time_to_full_redundancy: {mean: 142.261583, worst: 142.284534}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    none:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 0, worst: 0}
      downtime: {mean: 0.650208, worst: 1.700461}
      longest_outage: {mean: 0.650208, worst: 1.700461}
      time_without_tolerance: {mean: 543599.975756, worst: 543599.981058}
      time_to_full_redundancy: {never: 1}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    repair-by-hand:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 0.650208, worst: 1.700461}
      longest_outage: {mean: 0.650208, worst: 1.700461}
      time_without_tolerance: {mean: 75633.638383, worst: 75650.686747}
      time_to_full_redundancy: {mean: 10808.679223, worst: 10809.9079}
      operator_steps: {mean: 42, worst: 42}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    state-existing:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 0.650208, worst: 1.700461}
      longest_outage: {mean: 0.650208, worst: 1.700461}
      time_without_tolerance: {mean: 992.900929, worst: 996.297643}
      time_to_full_redundancy: {mean: 141.220825, worst: 141.239347}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
  graceful-master-removal:
    join-again:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 2.970706, worst: 5.215931}
      longest_outage: {mean: 1.791771, worst: 3.023048}
      time_without_tolerance: {mean: 339.072533, worst: 340.273093}
      time_to_full_redundancy: {mean: 339.072533, worst: 340.273093}
      operator_steps: {mean: 1, worst: 1}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    none:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 0, worst: 0}
      downtime: {mean: 1.414343, worst: 3.898999}
      longest_outage: {mean: 1.129521, worst: 2.101194}
      time_without_tolerance: {mean: 430.133512, worst: 430.181144}
      time_to_full_redundancy: {never: 1}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
  two-master-loss:
    five-members:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 0, worst: 0}
      downtime: {mean: 0.35999, worst: 2.600377}
      longest_outage: {mean: 0.304972, worst: 1.500029}
      time_without_tolerance: {mean: 4500, worst: 4500}
      time_to_full_redundancy: {never: 1}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    force-new-cluster:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 306.45872, worst: 307.699289}
      longest_outage: {mean: 305.808448, worst: 306.599129}
      time_without_tolerance: {mean: 736.957587, worst: 739.887594}
      time_to_full_redundancy: {mean: 736.957587, worst: 739.887594}
      operator_steps: {mean: 16, worst: 16}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    none:
      writable: {mean: 0, worst: 0}
      fault_tolerance: {mean: -2, worst: -2}
      downtime: {mean: 4500.695926, worst: 4502.214811}
      longest_outage: {mean: 4500.045654, worst: 4500.096773}
      time_without_tolerance: {mean: 4800, worst: 4800}
      time_to_full_redundancy: {never: 1}
      operator_steps: {mean: 0, worst: 0}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    repair-one-master:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 0, worst: 0}
      downtime: {mean: 2788.035085, worst: 2793.10068}
      longest_outage: {mean: 2787.384813, worst: 2791.49896}
      time_without_tolerance: {mean: 4800, worst: 4800}
      time_to_full_redundancy: {never: 1}
      operator_steps: {mean: 1, worst: 1}
      writes_lost: {mean: 0, worst: 0}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 0, worst: 0}
    restore-snapshot:
      writable: {mean: 1, worst: 1}
      fault_tolerance: {mean: 1, worst: 1}
      downtime: {mean: 303.09872, worst: 304.399289}
      longest_outage: {mean: 302.448448, worst: 302.799066}
      time_without_tolerance: {mean: 734.470859, worst: 739.080227}
      time_to_full_redundancy: {mean: 734.470859, worst: 739.080227}
      operator_steps: {mean: 15, worst: 15}
      writes_lost: {mean: 8993.95, worst: 9000}
      split_brain: {mean: 0, worst: 0}
      diverged: {mean: 0, worst: 0}
      revision_rollback: {mean: 1, worst: 1}
