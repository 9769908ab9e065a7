_target_: fr_bench.datasets.yale.YaleB
root: null
list_file: null
