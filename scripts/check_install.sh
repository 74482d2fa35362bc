#!/usr/bin/env bash
# Installs the wheel, the sdist and the git repository (its last commit), each into a new environment outside the
# checkout, and runs the package's self-check there. $1 is a Python that has `build`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1" -m build --outdir "$work/dist" "$root" > "$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
cd "$work"

"$1" -m zipfile -e dist/*.whl unpacked
for typed in py.typed _C.pyi _generated/exports.py; do
  test -f "unpacked/ms_ops_gnn/$typed" || { echo "the wheel lacks $typed"; exit 1; }
done
built_for=$(sed -n 's/^MINDSPORE_VERSION = "\(.*\)"/\1/p' unpacked/ms_ops_gnn/_generated/build_info.py)
if ! grep -qxF "Requires-Dist: mindspore==$built_for" unpacked/*.dist-info/METADATA; then
  echo "the wheel does not require MindSpore $built_for, which it was built for"
  exit 1
fi
readelf -d unpacked/ms_ops_gnn/*.so > dynamic.txt
if grep -E 'RPATH|RUNPATH|NEEDED.*\[/' dynamic.txt; then
  echo "the wheel names a library by its path"
  exit 1
fi

for source in dist/*.whl dist/*.tar.gz "git+file://$root"; do
  echo "== $source"
  "$1" -m venv --clear env
  env/bin/python -m pip install --quiet --disable-pip-version-check --no-compile "$source"
  env/bin/python -m ms_ops_gnn
done
