_target_: fr_bench.datasets.scface.SCface
root: null
fit_people: 65
cameras: 4
eyes_file: null
list_file: null
