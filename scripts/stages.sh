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

# labelled PRESET LABELS [CTEST_ARGUMENT...]: runs tests that the quick suite may leave out.
labelled() { ctest --test-dir "build/$1" --output-on-failure --no-tests=error -L "$2" "${@:3}"; }

# count_instructions tiny|scaling
count_instructions() {
  need valgrind
  cmake --preset release "$no_warnings" -DAICPU_BUILD_BENCHMARKS=ON
  cmake --build --preset release --target aicpu_instructions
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
