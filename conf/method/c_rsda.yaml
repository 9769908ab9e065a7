defaults: [sda, _self_]
_target_: fr_bench.methods.c_rsda.CRSDA
fidelity: reconstruction
between_share: 0.3
within_share: 0.3
cluster_size: 5
starts: 10
seed: ${seed}
grid:
  eps: [0.01]
  between_share: [0.1, 0.3, 0.7]
  within_share: [0.1, 0.3, 0.7]
