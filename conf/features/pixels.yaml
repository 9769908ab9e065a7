_target_: fr_bench.features.base.Features
lighting_components: 3  # leading principal components that the single-sample methods drop
