size: 64
probe_size: null
filter: area       # area, bicubic, bilinear or nearest
photometric: auto  # auto, standard, unit, none, histeq or tan_triggs
