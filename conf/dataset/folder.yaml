defaults: [_own, _self_]
_target_: fr_bench.datasets.own.Folder
layout: auto  # people takes each folder of the root for a person, whatever it looks like
templates: none  # folders makes each subfolder of a person one probe
