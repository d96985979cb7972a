# shellcheck shell=bash
# Sourced by the scripts. It moves to the top of the checkout, and installs what they need.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs} CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$jobs}

has_command() { command -v "$1" >/dev/null; }
has_header() { "${CXX:-c++}" -E -x c++ - <<<"#if !__has_include(<$1>)"$'\n#error\n#endif' &>/dev/null; }

# Whether what a Debian package provides is here, wherever it came from.
has() {
  case $1 in
    g++) has_command "${CXX:-c++}" ;;
    ninja-build) has_command ninja ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    qemu-user) has_command qemu-aarch64 ;;
    g++-aarch64-linux-gnu) has_command aarch64-linux-gnu-g++ ;;
    googletest) [[ -d /usr/src/googletest ]] ;;
    libhwy-dev) has_header hwy/highway.h ;;
    libeigen3-dev) has_header eigen3/Eigen/Core ;;
    libdlpack-dev) has_header dlpack/dlpack.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    lib*-dev | python3-*) dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    *) has_command "$1" ;;
  esac
}

# need PACKAGE...: installs those that are missing, and the library's own needs. Where it cannot, it names them.
need() {
  local package missing=() as_root=(env)
  local basics=(g++ cmake ninja-build)
  ! has_command apt-get || basics+=(libhwy-dev)  # elsewhere, CMake fetches Highway
  for package in "${basics[@]}" "$@"; do
    has "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo env)
  if ! has_command apt-get || ! has_command "${as_root[0]}"; then
    echo "Please install these, here under Debian's names, and run $0 again: ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_environment PREFIX PACKAGE...: makes it from conda-forge, unless it was made with these packages.
conda_environment() (
  has_command micromamba || { echo "Please install micromamba, and run $0 again." >&2; exit 1; }
  mkdir -p build
  exec 9>build/conda.lock
  flock 9  # the linters run beside the tests, and may want the same environment
  [[ ! -f $1/packages || $(<"$1/packages") != "${*:2}" ]] || exit 0
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" ||
    { echo "micromamba could not install ${*:2}" >&2; exit 1; }
  echo "${*:2}" >"$1/packages"
)

# python_environment numpy|torch|old-torch|tf: makes build/python/NAME, in which the Python package can be built and tested.
# conda-forge's PyTorch cannot share an environment with its ONNX or its TensorFlow.
python_environment() {
  local packages=(pip numpy ml_dtypes nanobind scikit-build-core pytest)
  case $1 in
    numpy) packages+=(python=3.13 onnx) ;;
    torch) packages+=(python=3.13 pytorch-cpu=2.14 pytorch_geometric) ;;
    old-torch) packages+=(python=3.13 pytorch-cpu=2.10 pytorch_geometric) ;;
    tf) packages+=(python=3.11 tensorflow-cpu=2.19 'onnxruntime=1.26.0=*cpu' onnx) ;;
  esac
  conda_environment "$PWD/build/python/$1" "${packages[@]}"
}

# build_benchmark TARGET: builds it in build/release, and leaves standard output to the results.
build_benchmark() {
  need libbenchmark-dev libdlpack-dev
  cmake -S . -B build/release -G Ninja --log-level=WARNING -DAICPU_BUILD_BENCHMARKS=ON >&2
  cmake --build build/release --target "$1" >&2
}
