defaults: [_pca_first, _self_]
_target_: fr_bench.methods.agl.AGL
fidelity: reconstruction
ridge: 0.1
eps: 1.0
grid:
  eps: [0.01, 0.1, 1.0, 10.0]
