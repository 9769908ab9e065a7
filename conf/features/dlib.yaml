_target_: fr_bench.features.dlib_resnet.DlibResNet
lighting_components: 0
dir: null  # the folder of dlib's model files; by default FR_BENCH_MODELS
