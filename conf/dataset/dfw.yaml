_target_: fr_bench.datasets.dfw.DFW
root: null
people_count: 200
pictures: 10
list_file: null
