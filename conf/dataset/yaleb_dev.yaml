# The people numbered up to 20: a target to develop on.
defaults: [yaleb, _self_]
last_person: 20
