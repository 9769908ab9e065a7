_target_: fr_bench.features.onnx_model.OnnxModel
lighting_components: 0
model: ???   # a path, a file in FR_BENCH_MODELS, or owner/name/file.onnx on the hub
width: 112
height: 112
eyes: null   # [x, y, x, y] in the network's input; null resizes the standard crop
channels: rgb
mean: [127.5]
std: [127.5]
output: null
