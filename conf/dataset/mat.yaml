_target_: fr_bench.datasets.mat.MatFile
root: null    # the .mat file
height: null  # needed unless the faces are square
gallery_size: 1
