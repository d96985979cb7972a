# A project of its own, built against an installed aicpu:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(cann_kernel LANGUAGES CXX)

find_package(aicpu REQUIRED)
find_package(GTest REQUIRED)

add_library(kernels STATIC abs_diff.cc)
target_link_libraries(kernels PUBLIC aicpu::cann)

add_executable(abs_diff_test abs_diff_test.cc)
# Nothing refers to a kernel by its symbol, so a plain link would drop it from the archive.
target_link_libraries(abs_diff_test PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,kernels>" GTest::gtest_main)

enable_testing()
add_test(NAME abs_diff COMMAND abs_diff_test)
