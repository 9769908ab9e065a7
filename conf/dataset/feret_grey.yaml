defaults: [feret, _self_]
_target_: fr_bench.datasets.feret.GreyFERET
