_target_: fr_bench.methods.transformer.Transformer
fidelity: scikit-learn's
components: 500
metric: euclidean
seed: ${seed}
bytes_per_pair: 33
estimator:
  _target_: sklearn.neighbors.NeighborhoodComponentsAnalysis
  init: identity
  max_iter: 50
grid:
  estimator.max_iter: [5, 15, 50]
