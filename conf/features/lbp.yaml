_target_: fr_bench.features.descriptors.LBP
lighting_components: 0
