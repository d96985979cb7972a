# A CANN op folder, and a project of its own that builds it against an installed aicpu:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(cann_kernel LANGUAGES CXX)

find_package(aicpu REQUIRED)
enable_testing()
aicpu_add_op(abs_diff .)

add_executable(app app.cc)
target_link_libraries(app PRIVATE abs_diff)
add_test(NAME app COMMAND app)
