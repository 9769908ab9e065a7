defaults: [_pca_first, _self_]
_target_: fr_bench.methods.esrc.ESRC
fidelity: checked against public code
lam: 0.001
tolerance: 1.0e-3
grid:
  lam: [0.001, 0.01, 0.05]
