defaults: [_coupled, _self_]
criterion: cmfa
domains: both
adaptation: local
steps: 2
