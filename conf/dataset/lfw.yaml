# The 158 people with ten or more pictures.
_target_: fr_bench.datasets.lfw.LFW
root: null
version: null  # a, deepfunneled or funneled; by default the first of these that is present
align: null    # fixed, detect or none; by default fixed for an aligned version, and else detect
min_pictures: 10
max_pictures: null
pictures: 10
skip_people: 0
people_count: null
gallery: frontal  # frontal, first, mean (the EDFL paper's, which is leaky) or mean_of_half
gallery_size: 1
probe_size: ${preprocess.probe_size}
