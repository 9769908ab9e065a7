_target_: fr_bench.datasets.muct.MUCT
root: null
