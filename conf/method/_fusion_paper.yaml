defaults:
  - override /preprocess@_global_.preprocess: fusion
