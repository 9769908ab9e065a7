_target_: fr_bench.datasets.yale.YaleB
root: null
first_person: 1
last_person: 39
list_file: null
