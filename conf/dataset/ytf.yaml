_target_: fr_bench.datasets.ytf.YouTubeFaces
root: null
frames: 100
pairs_file: null
