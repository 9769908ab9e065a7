_target_: fr_bench.features.onnx_model.OnnxModel
lighting_components: 0
model: ???    # a path, a file in FR_BENCH_MODELS, or owner/name/file.onnx on the hub
width: null   # null takes the model's own, or 112 if it has none
height: null
eyes: null    # [x, y, x, y] in the network's input; null resizes the standard crop
channels: rgb
mean: null    # null gives what the graph's first steps expect, or else -1 to 1
std: null
output: null  # null takes the output that is clearly the embedding
