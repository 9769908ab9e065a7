_target_: fr_bench.methods.recommended.Recommended
fidelity: ours
patch_sides: [3, 5]
filter_pairs: 16
cells: 12
mirror: true
oval: true
enlarge: true
source_views: 2
gallery_views: 16
dimensions: 2560
ridge: 0.1
contrast: 0.3
seed: 0
grid:
  ridge: [0.03, 0.1, 0.3]
