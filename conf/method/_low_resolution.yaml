defaults:
  - override /preprocess@_global_.preprocess: lr16
