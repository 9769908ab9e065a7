_target_: fr_bench.features.embeddings.ReadyEmbeddings
lighting_components: 0
file: ???  # an .npz, .mat, .csv or .json with a path and a vector for each picture
