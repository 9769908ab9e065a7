_target_: fr_bench.features.descriptors.TPLBP
lighting_components: 0
