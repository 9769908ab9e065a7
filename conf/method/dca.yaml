defaults: [_low_resolution, _self_]
_target_: fr_bench.methods.dca.DCA
fidelity: checked against public code
