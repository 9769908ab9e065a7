_target_: fr_bench.datasets.yale.Yale
root: null
people_count: 14
gallery_size: 1
list_file: null
fusion_size: 100
