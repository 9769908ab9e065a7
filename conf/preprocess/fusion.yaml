# The fusion paper's faces: 32x32 unless the target names another side.
defaults: [hr, _self_]
size: ${oc.select:target.fusion_size,32}
filter: bicubic
