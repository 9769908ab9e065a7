# Trained on ImageNet, not on faces.
defaults: [onnx, _self_]
_target_: fr_bench.features.resnet50.ResNet50
model: timm/resnet50.a1_in1k
width: 224
height: 224
mean: [123.675, 116.28, 103.53]
std: [58.395, 57.12, 57.375]
