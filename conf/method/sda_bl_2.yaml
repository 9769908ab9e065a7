defaults: [_coupled, _self_]
criterion: sda
domains: both
adaptation: local
steps: 2
