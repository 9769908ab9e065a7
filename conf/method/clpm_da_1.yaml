defaults: [_coupled, _self_]
criterion: clpm
domains: both
adaptation: global
steps: 1
