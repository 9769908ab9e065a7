# The PCA that the single-sample methods start with.
energy: 0.9999
drop: ${features.lighting_components}
