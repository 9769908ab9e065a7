# For task=verification: fold 8 sets the threshold, and folds 9 and 10 are tested.
defaults: [lfw, _self_]
threshold_fold: 8
test_folds: [9, 10]
