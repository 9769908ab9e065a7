# VGG-Face, exported up to fc7.
defaults: [onnx, _self_]
model: vggface.onnx
width: 224
height: 224
channels: bgr
mean: [93.594, 104.7624, 129.1863]
std: [1.0]
