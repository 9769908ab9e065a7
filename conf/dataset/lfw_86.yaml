# The fusion paper's 86 people: just so many have 11 to 20 pictures.
defaults: [lfw, _self_]
min_pictures: 11
max_pictures: 20
gallery: first
