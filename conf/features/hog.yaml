_target_: fr_bench.features.descriptors.HOG
lighting_components: 0
