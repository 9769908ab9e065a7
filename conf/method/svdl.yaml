defaults: [esrc, _self_]
_target_: fr_bench.methods.svdl.SVDL
atoms: 400
l1: 0.001
l2: 0.01
l3: 1.0e-4
outer_rounds: 3
inner_rounds: 5
seed: ${seed}
