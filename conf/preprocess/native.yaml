# Each probe at its own size: the method is fitted for as many of these sides as the probes need.
defaults: [hr, _self_]
sizes: [8, 12, 16, 24, 32, 48]
