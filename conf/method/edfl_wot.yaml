# EDFL without generalised domain adaptation: no virtual pictures and no local terms.
defaults: [edfl, _self_]
gda: false
grid:
  k: [30]
