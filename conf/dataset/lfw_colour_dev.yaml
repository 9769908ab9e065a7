# The people and pictures of lfw_dev, from the original LFW.
defaults: [lfw_dev, _self_]
_target_: fr_bench.datasets.lfw.OriginalLFW
gallery: first
