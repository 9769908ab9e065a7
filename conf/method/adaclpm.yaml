defaults: [_coupled, _self_]
criterion: clpm
domains: both
adaptation: local
steps: 1
