defaults: [_own, _self_]
_target_: fr_bench.datasets.own.Folder
