# InsightFace's input.
defaults: [onnx, _self_]
model: arcface.onnx
width: 112
height: 112
eyes: [38.2946, 51.6963, 73.5318, 51.5014]
