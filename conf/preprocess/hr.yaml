size: 64
probe_size: null
sizes: []          # see native
filter: area       # area, bicubic, bilinear or nearest
photometric: auto  # auto, standard, unit, none, histeq or tan_triggs
# These spoil the probes only. Lengths are in pixels of the 64x64 face.
eye_error: 0.0     # deviation of each eye coordinate
occlusion: none    # none, glasses, mask or block
blur: 0.0          # deviation of a Gaussian
noise: 0.0         # deviation in grey levels, at the probe's resolution
jpeg: null         # quality from 1 to 100, at the probe's resolution
