# A source for lfw_test: the 1,176 people with two or more pictures who are absent from folds 8 to 10.
defaults: [lfw, _self_]
min_pictures: 2
pictures: 40
absent_from_folds: [8, 9, 10]
