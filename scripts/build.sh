#!/usr/bin/env bash
# Usage: scripts/build.sh python|cpp|all [CMake options]
#   python  an sdist and a wheel, in dist/
#   cpp     the C++ library, installed in $PREFIX (default: dist/cpp). It needs neither Python nor MindSpore.
set -euo pipefail
cd "$(dirname "$0")/.."

build_python() {
  make env
  CMAKE_ARGS="${CMAKE_ARGS:-} $*" "${VENV:-.venv}/bin/python" -m build
}

build_cpp() {
  local folder=${BUILD_DIR:-build/cpp-library}
  cmake -S . -B "$folder" -DWITH_PYTHON=OFF "$@"
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  cmake --install "$folder" --prefix "${PREFIX:-$PWD/dist/cpp}"
}

case "${1:-}" in
  python | cpp) "build_$1" "${@:2}" ;;
  all)
    build_python "${@:2}"
    build_cpp "${@:2}"
    ;;
  *) sed -n '2,4s/^# //p' scripts/build.sh >&2 && exit 2 ;;
esac
