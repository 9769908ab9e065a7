"""The occlusion network of Yang, Ma, Lian, Zhang and Liu (EURASIP J. Image and Video Processing, 2018)."""
