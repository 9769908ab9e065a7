# The people and pictures of lfw, from the original LFW.
defaults: [lfw, _self_]
_target_: fr_bench.datasets.lfw.OriginalLFW
gallery: first
