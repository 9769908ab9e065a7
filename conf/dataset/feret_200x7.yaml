defaults: [feret, _self_]
_target_: fr_bench.datasets.feret.FERET200x7
poses: [ba, bd, be, bf, bg, bj, bk]
gallery_size: 1
fusion_size: 40
