defaults: [_pca_first, _self_]
_target_: fr_bench.methods.subspace.PCA
fidelity: standard
components: null
grid:
  energy: [0.9, 0.99, 0.9999]
