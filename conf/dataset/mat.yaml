_target_: fr_bench.datasets.mat.MatFile
root: null    # the .mat file
height: null  # needed for flattened faces that are not square
order: null   # columns or rows; null finds out how they were flattened
gallery_size: 1
