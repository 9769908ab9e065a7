defaults: [_coupled, _self_]
criterion: sda
domains: both
adaptation: global
steps: 2
