defaults: [_low_resolution, _self_]
_target_: fr_bench.methods.mrdl.MRDL
fidelity: reconstruction
atoms: 200
beta: 0.01
rounds: 30
seed: ${seed}
grid:
  beta: [0.001, 0.01, 0.1]
