defaults: [_pca_first, _self_]
_target_: fr_bench.methods.adl.ADL
fidelity: reconstruction
neighbours: knn  # knn or lasso
k: 10
sparsity: 0.05
eps: 1.0
grid:
  eps: [0.01, 0.1, 1.0, 10.0]
