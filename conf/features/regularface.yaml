# SphereFace's input, which RegularFace's network shares.
defaults: [onnx, _self_]
model: regularface.onnx
width: 96
height: 112
eyes: [30.2946, 51.6963, 65.5318, 51.5014]
mean: [127.5]
std: [128.0]
