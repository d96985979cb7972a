# shellcheck shell=bash
# Sourced by .ci/run and scripts/release-check, each of which is a list of stage_NAME functions.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The static, shared, installed and Python builds compile alike, so with a cache only the first of them costs anything.
# Generated sources have the same path in each, counted from its own folder.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD/build CCACHE_SLOPPINESS=pch_defines,time_macros
need ccache git file dpkg-dev pkg-config clang-format \
  libeigen3-dev libdlpack-dev libgtest-dev libgmock-dev libbenchmark-dev

no_warnings=-DCMAKE_COMPILE_WARNING_AS_ERROR=ON

# build PRESET [CMAKE_ARGUMENT...]
build() {
  cmake --preset "$@"
  cmake --build --preset "$1"
}

# build_only PRESET "TARGETS" [CMAKE_ARGUMENT...]
build_only() {
  cmake --preset "$1" "${@:3}"
  # shellcheck disable=SC2086
  cmake --build --preset "$1" --target $2
}

# labelled PRESET LABELS [CTEST_ARGUMENT...]: runs tests that the quick suite may leave out.
labelled() { ctest --test-dir "build/$1" --output-on-failure --no-tests=error -L "$2" "${@:3}"; }

# ThreadSanitizer cannot start on kernels that randomize more address bits than it knows of.
tsan_launcher=(setarch --addr-no-randomize)
# This emulated CPU has nothing past SSE3.
no_avx2_launcher=(qemu-x86_64 -cpu qemu64)

# op_tests PRESET FILTER STEP LAUNCHER...: runs one in STEP of the op tests that match the filter, on all cores.
op_tests() {
  seq 0 "$3" $((jobs * $3 - 1)) |
    xargs -P "$jobs" -I SHARD_NUMBER env GTEST_TOTAL_SHARDS=$((jobs * $3)) GTEST_SHARD_INDEX=SHARD_NUMBER \
      "${@:4}" "build/$1/tests/ops/ops_test" --gtest_brief=1 --gtest_filter="$2"
}

# count_instructions tiny|scaling
count_instructions() {
  need valgrind
  build_only release aicpu_instructions "$no_warnings" -DAICPU_BUILD_BENCHMARKS=ON
  bench/instructions build/release/bench/aicpu_instructions "$1"
}

# run_stages "ALL NAMES" [NAME...]: runs the named stages, or all, and stops at the first that fails.
run_stages() {
  local all=$1 stage started times=""
  shift
  for stage in "$@"; do
    [[ " $all " == *" $stage "* ]] || { echo "There is no stage $stage. The stages are: $all" >&2; exit 2; }
  done
  for stage in ${*:-$all}; do
    echo "=== $stage"
    started=$SECONDS
    "stage_${stage//-/_}"
    times+="$stage $((SECONDS - started)) s, "
  done
  echo "=== Passed: $times$SECONDS s in all"
}
