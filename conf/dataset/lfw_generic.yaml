# 300 people with four pictures each, as in CAS-PEAL's training set, and nobody from lfw.
defaults: [lfw, _self_]
min_pictures: 4
max_pictures: 9
pictures: 4
people_count: 300
