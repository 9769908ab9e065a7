_target_: fr_bench.datasets.cas.CASPEAL
root: null
eyes_file: null
list_file: null
missing_eyes: stop  # stop, typical or detect
