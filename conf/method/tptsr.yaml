defaults: [_fusion_paper, _self_]
_target_: fr_bench.methods.representation.TPTSR
fidelity: known objective, our parameters
mu: 0.01
kept: null  # null is a quarter of the gallery
grid:
  mu: [0.001, 0.01, 0.1]
