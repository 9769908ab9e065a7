#!/usr/bin/env bash
# How well `fr-bench sources` predicts the true order of the open sources. It needs FR_BENCH_DATA.
# Usage: scripts/rank_sources.sh > results/source_ranking.txt
set -euo pipefail

rank() {
    echo "fr-bench sources --verify method=fld $*"
    fr-bench sources --verify method=fld "$@"
    echo
}

rank target=lfw_dev 'source=demo,orl,muct,[muct,orl],lfw,lfw_86,lfw_generic'
rank target=lfw 'source=demo,orl,muct,[muct,orl],lfw_dev,lfw_generic'
rank target=muct 'source=demo,orl,lfw,lfw_86,lfw_dev,lfw_generic'
rank target=orl 'source=muct,lfw,lfw_86,lfw_dev,lfw_generic'
