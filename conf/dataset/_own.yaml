root: null
align: null  # eyes, detect or none; null takes annotations where there are any, and else detects
detector: yunet  # yunet or dlib
detector_dir: null  # by default FR_BENCH_MODELS
face: central  # of several faces: central or largest
no_face: stop  # stop or skip
gallery_size: 1
