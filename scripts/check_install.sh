#!/usr/bin/env bash
# Install from a wheel and from a git URL, and run each from an empty folder outside the checkout.
# Usage: scripts/check_install.sh [PYTHON]
set -euo pipefail
python=${1:-python3}
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset FR_BENCH_DATA
export FR_BENCH_CACHE=$scratch/cache

"$python" -m venv "$scratch/venv"
pip=("$scratch/venv/bin/python" -m pip --quiet)
"${pip[@]}" wheel --no-deps --wheel-dir "$scratch/dist" "$checkout"

for origin in "$scratch"/dist/*.whl "git+file://$checkout"; do
    "${pip[@]}" install "$origin"
    cd "$(mktemp -d "$scratch/empty folder é XXXX")"
    "$scratch/venv/bin/fr-bench" --help > /dev/null
    "$scratch/venv/bin/fr-bench"
    "$scratch/venv/bin/fr-bench" -m method=fld,adasda
    test "$(find outputs -name metrics.csv | wc -l)" -eq 3
    "${pip[@]}" uninstall --yes fr-bench
done
echo "Both installations work."
