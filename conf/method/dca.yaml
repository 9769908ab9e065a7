defaults: [_low_resolution, _self_]
_target_: fr_bench.methods.dca.DCA
fidelity: checked against public code
dimensions: 20  # null keeps all, as the authors' code does
grid:
  dimensions: [10, 20, 40, 80]
