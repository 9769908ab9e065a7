# docs/recommended.md explains each parameter.
defaults:
  - override /preprocess@_global_.preprocess: native
_target_: fr_bench.methods.recommended.Recommended
fidelity: ours
# For pictures.
patch_sides: [3, 5]
filter_pairs: 16
even_light: true
distrust: 3.0
mirror: true
oval: true
enlarge: true
straighten: true
virtual_views: 12
spoil_views: true
ridge: 0.1
contrast: 0.3
locality: 0.6
emphasis: 0.05
seed: ${seed}
# For a network as the features.
steps: 1500  # of adapting it; 0 leaves it as it is
network: null  # features to describe the pictures with as well, as {_target_: ..., dir: ...}
network_share: 0.6
# For feature vectors, when probes are whole and when they are shrunk.
vector_ridge: 3.0
low_vector_ridge: 0.6
# For both.
source_variation: true
dimensions: 2560
grid:
  contrast: [0.1, 0.3, 1.0]
