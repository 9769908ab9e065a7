# Probes are shrunk to 16x16. A coupled method keeps its gallery at full size.
defaults: [hr, _self_]
probe_size: 16
