defaults: [_coupled, _self_]
criterion: sda
domains: both
adaptation: none
steps: 1
