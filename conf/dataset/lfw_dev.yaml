# The 152 people with four to nine pictures who are in neither lfw nor lfw_generic: a target to develop on.
defaults: [lfw_generic, _self_]
pictures: 9
skip_people: 300
people_count: null
