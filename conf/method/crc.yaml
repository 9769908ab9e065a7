defaults: [_fusion_paper, _self_]
_target_: fr_bench.methods.representation.CRC
fidelity: known objective, our parameters
mu: 0.01
residual: plain  # plain or regularised
grid:
  mu: [0.001, 0.01, 0.1]
