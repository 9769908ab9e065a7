defaults: [_coupled, _self_]
criterion: cmfa
domains: both
adaptation: global
steps: 1
