# Probes are shrunk to 8x8. A coupled method keeps its gallery at full size.
defaults: [hr, _self_]
probe_size: 8
