_target_: fr_bench.methods.cosine.Cosine
fidelity: standard
centre: false
cross_resolution: false
