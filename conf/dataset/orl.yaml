_target_: fr_bench.datasets.orl.ORL
root: null
gallery_size: 1
