task: identification
fusion: none
fusion_weights: null
select: fixed
draws: null
folds: null
shared_people: refuse
seed: 0
output_dir: outputs
preprocess:
  name: hr
  size: 64
  probe_size: null
  filter: area
  photometric: standard
  eye_error: 0.0
  occlusion: none
  blur: 0.0
  noise: 0.0
  jpeg: null
features:
  name: pixels
  _target_: fr_bench.features.base.Features
  lighting_components: 3
method:
  name: cosine
  _target_: fr_bench.methods.cosine.Cosine
  fidelity: standard
  centre: false
  cross_resolution: false
source:
  name: none
target:
  name: manifest
  root: list.csv
  align: null
  detector: yunet
  detector_dir: null
  no_face: stop
  gallery_size: 1
  _target_: fr_bench.datasets.own.Manifest
  pictures_dir: null
  encoding: null
