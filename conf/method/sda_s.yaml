defaults: [_coupled, _self_]
criterion: sda
domains: source
adaptation: none
steps: 1
