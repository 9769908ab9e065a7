_target_: fr_bench.features.embeddings.ReadyEmbeddings
lighting_components: 0
file: ???  # an .npz with the arrays paths and embeddings
