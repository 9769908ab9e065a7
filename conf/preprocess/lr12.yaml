# Probes are shrunk to 12x12. A coupled method keeps its gallery at full size.
defaults: [hr, _self_]
probe_size: 12
