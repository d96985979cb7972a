#!/usr/bin/env bash
# routes.sh ROUTE [static|shared]: ctest runs this in the build tree, where `prepare` leaves what the routes use.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
checkout=$(realpath "$here/../..")
work=$PWD
route=$1
linkage=${2:-}
prefix=$work/$linkage/moved

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp "$here/consumer/CMakeLists.txt" "$here/cann_consumer.cc" "$checkout/examples/demo.cc" "$outside"
cd "$outside"

fail() { echo "FAILED: $*" >&2; exit 1; }
configure() { cmake -C "$work/settings.cmake" --no-warn-unused-cli --log-level=WARNING "$@"; }
shared_option() { [[ $linkage == shared ]] && echo -DBUILD_SHARED_LIBS=ON || echo -DBUILD_SHARED_LIBS=OFF; }

check_demo() {
  "$1" | diff "$here/demo_output.txt" -
  local actual=static
  [[ $(readelf -d "$1") != *libaicpu.so* ]] || actual=shared
  [[ $actual == "$linkage" ]] || fail "$1 is linked to the $actual library"
}

check_consumer() {
  configure -S . -B build "$@"
  cmake --build build
  check_demo build/demo17
  check_demo build/demo20
}

# check_tests BUILD_FOLDER NAME...: those are all its tests, and they pass.
check_tests() {
  local names
  names=$(ctest --test-dir "$1" -N | sed -n 's/^ *Test *#[0-9]*: //p' | LC_ALL=C sort | xargs)
  [[ $names == "${*:2}" ]] || fail "the tests are: $names"
  ctest --test-dir "$1" --output-on-failure
}

# check_refusal PATTERN CMAKE_ARGUMENT...
check_refusal() {
  if configure "${@:2}" &>log || ! tr -s ' \n' ' ' <log | grep -q "$1"; then
    fail "configuring with ${*:2} must fail, and say: $1"
  fi
}

# Builds in one tree for both linkages, so that the second only relinks.
prepare() {
  for linkage in static shared; do
    rm -rf "${work:?}/$linkage"
    configure -S "$checkout" -B "$work/library" -DAICPU_BUILD_TESTS=OFF -DCMAKE_INSTALL_LIBDIR=lib "$(shared_option)"
    cmake --build "$work/library"
    cmake --install "$work/library" --prefix "$work/$linkage/installed" >/dev/null
    mv "$work/$linkage/installed" "$work/$linkage/moved"
    cpack --config "$work/library/CPackConfig.cmake" -B "$work/$linkage"
    if grep -rIF -e "$checkout/" -e "$work" -e hwy "$work/$linkage/moved"; then
      fail "the installed files name the checkout, the build tree or Highway"
    fi
  done
}

find_package() {
  check_consumer -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_{Eigen3,dlpack}=ON
  grep -rqE -- '-z(,| -Xlinker )nodelete' build || fail "the target does not pass on -z nodelete"
  check_refusal libeigen3-dev -S . -B build -DAICPU_COMPONENTS=cann
}

# compile_with PACKAGE SOURCE: makes ./program
compile_with() {
  local flags
  # shellcheck disable=SC2162  # pkg-config escapes spaces with backslashes
  read -a flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$PKG_CONFIG_PATH pkg-config --cflags --libs "$1")"
  [[ ${flags[*]} == *-z,nodelete* ]] || fail "$1.pc does not pass on -z nodelete"
  "$CXX" -std=c++17 "$2" -o program "${flags[@]}" -Wl,--gc-sections -Wl,-rpath,"$prefix/lib"
}

pkg_config() {
  compile_with aicpu demo.cc
  check_demo ./program
}

cann_pkg_config() {
  compile_with aicpu-cann cann_consumer.cc
  ./program
}

# A project that knows no C++, by find_package and by pkg-config.
c_program() {
  local flags
  mkdir c
  cp "$here/c_consumer/CMakeLists.txt" "$checkout/tests/c/program.c" c
  configure -S c -B build -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build build
  build/program
  check_refusal libdlpack-dev -S c -B bare -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_dlpack=ON
  # shellcheck disable=SC2162
  read -a flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs aicpu-c)"
  "$CC" -std=c99 -idirafter "$DLPACK" c/program.c -o program -Wl,--as-needed "${flags[@]}" -Wl,-rpath,"$prefix/lib"
  ./program
}

cann_example() {
  cp -r "$checkout/examples/cann_kernel" example
  configure -S example -B build -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build build
  check_tests build abs_diff.inference abs_diff.kernel app
  [[ $(build/app | xargs) == "1 3 11 10 6 2" ]] || fail "the example's program prints the wrong result"
}

# check_op_folders CMAKE_ARGUMENT...
check_op_folders() {
  local repository="$outside/ops [v1] @a@" before
  bash "$here/op_repository.sh" "$repository"
  before=$(find "$repository" -printf '%p %T@\n')
  cp -r "$here/op_folders" .
  configure -S op_folders -B "ops build" -DREPOSITORY="$repository" -DCMAKE_BUILD_TYPE=None "$@"
  cmake --build "ops build" --target app_total # alone, it must bring all that it needs
  cmake --build "ops build"
  check_tests "ops build" app_archive app_shared app_sum_archive_total app_total sum.inference sum.kernel total.kernel
  [[ $(find "$repository" -printf '%p %T@\n') == "$before" ]] || fail "something was written into the repository"
  (($(find "ops build" -name 'aicpu_test_utils*.o' | wc -l) == 1)) || fail "the ops do not share the tests' support"
}

op_folders() {
  [[ $linkage == shared ]] || export CMAKE_GENERATOR="Unix Makefiles"
  check_op_folders -DCMAKE_PREFIX_PATH="$prefix" "$(shared_option)"
  check_refusal 'Looked for op_kernel_aicpu/\*.cpp' "ops build" -DBAD_ARGUMENTS=nowhere
  check_refusal 'unknown arguments: SOURCE' "ops build" -DBAD_ARGUMENTS='.;SOURCE;a.cc'
  check_refusal libeigen3-dev -S op_folders -B bare -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON
}

packages() {
  [[ $(dpkg-deb --field "$work/$linkage"/*.deb Version) == "$VERSION" ]] || fail "the .deb has the wrong version"
  dpkg-deb --extract "$work/$linkage"/*.deb deb
  check_consumer -DCMAKE_PREFIX_PATH="$outside/deb/usr"
  rm -r build deb
  mkdir tar
  tar -xf "$work/$linkage"/*.tar.gz -C tar --strip-components=1
  check_consumer -DCMAKE_PREFIX_PATH="$outside/tar"
}

# The repository is a snapshot of the working tree, so that uncommitted changes are tested too.
make_git_repository() {
  git init --quiet --initial-branch=main repository
  cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign -m Snapshot
}

cann_fetch_content() {
  make_git_repository
  check_op_folders -DAICPU_GIT_URL="file://$outside/repository"
}

fetch_content() {
  make_git_repository
  for linkage in static shared; do
    check_consumer -DAICPU_GIT_URL="file://$outside/repository" "$(shared_option)"
  done
}

shared_library() {
  local library name dynamic soversion
  for library in "$prefix"/lib/libaicpu*.so; do
    name=$(basename "$library")
    dynamic=$(readelf -d "$library.$VERSION")
    [[ $name == libaicpu_c.so ]] && soversion=0 || soversion=${VERSION%.*}
    [[ $dynamic == *"soname: [$name.$soversion]"* ]] || fail "$name has the wrong SONAME"
    [[ $dynamic == *NODELETE* ]] || fail "$name can be unloaded"
    [[ $(ldd -r "$library" 2>&1) != @(*"not found"*|*undefined*|*hwy*) ]] || fail "$name needs what it cannot have"
    strip -o stripped "$library"
    (($(stat -c %s stripped) < 3000000)) || fail "$name is over 3 MB when stripped"
  done
}

# The only names from lib_impl that belong in the list are those that CANN's headers and our other libraries call.
exported_symbols() {
  nm --dynamic --defined-only --demangle --format=just-symbols "$prefix"/lib/libaicpu*.so |
    sed -E 's/std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >/std::string/g' |
    LC_ALL=C sort -u >"$work/exported_symbols.txt"
  diff "$here/exported_symbols.txt" "$work/exported_symbols.txt" ||
    fail "the exported symbols have changed. If that is meant, update the list, but no Aicpu function may go"
}

"$route"
