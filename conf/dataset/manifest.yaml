defaults: [_own, _self_]
_target_: fr_bench.datasets.own.Manifest
pictures_dir: null  # where relative paths start; by default the CSV's folder
encoding: null
