_target_: fr_bench.methods.knnmdl.KNNMDL
fidelity: reconstruction
k: 3
virtual: 10
other_neighbours: 5
own_neighbours: 3
dimensions: 40
ridge: 0.01
relative: true
grid:
  dimensions: [20, 40, 80]
