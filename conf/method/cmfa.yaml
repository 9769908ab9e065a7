defaults: [_coupled, _self_]
criterion: cmfa
domains: gallery
adaptation: none
steps: 1
fidelity: known objective, our parameters
