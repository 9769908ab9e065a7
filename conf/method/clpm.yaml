defaults: [_coupled, _self_]
criterion: clpm
domains: gallery
adaptation: none
steps: 1
fidelity: known objective, our parameters
