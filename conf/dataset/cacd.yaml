_target_: fr_bench.datasets.cacd.CACD
root: null
