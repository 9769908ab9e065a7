# OpenCV's SFace. Its graph scales the pixels.
defaults: [onnx, _self_]
model: opencv/face_recognition_sface/face_recognition_sface_2021dec.onnx
width: 112
height: 112
eyes: [38.2946, 51.6963, 73.5318, 51.5014]
