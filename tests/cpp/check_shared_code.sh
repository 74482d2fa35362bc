#!/usr/bin/env bash
# Usage: check_shared_code.sh BUILD_FOLDER
# The linker keeps the first copy of an inline function that several objects define. So one that holds AVX instructions,
# outside its instruction set's namespace, must also be in the narrower object of the same source, which comes earlier.
set -euo pipefail
export LC_ALL=C

weak_functions() { nm "$1" | awk '$2 == "W" { print $3 }' | sort; }
avx_functions() { objdump -d --no-show-raw-insn "$1" | awk -F '[<>]' '/>:$/ { name = $2 } /\t[vk][a-z]/ { print name }' | sort -u; }

cd "$1/CMakeFiles"
checked=0 status=0
for pair in baseline:avx2 avx2:avx512; do
  narrow=${pair%:*} wide=${pair#*:}
  for object in $(find "gnn_cpu_$wide.dir" -name '*.cc.o'); do
    leaks=$(comm -12 <(weak_functions "$object") <(avx_functions "$object") |
      comm -23 - <(weak_functions "${object/$wide/$narrow}") | c++filt | awk -v own="::$wide::" '!index($0, own)')
    [ -z "$leaks" ] || { echo "Only $object defines: $leaks" && status=1; }
    checked=$((checked + 1))
  done
done
echo "$checked objects checked"
exit $((status || checked == 0))
