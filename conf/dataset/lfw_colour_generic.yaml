# The people and pictures of lfw_generic, from the original LFW.
defaults: [lfw_generic, _self_]
_target_: fr_bench.datasets.lfw.OriginalLFW
gallery: first
