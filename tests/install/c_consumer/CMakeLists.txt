# A user's project in C alone. routes.sh copies it out of the checkout, along with tests/c/program.c.
cmake_minimum_required(VERSION 3.22)
project(c_consumer LANGUAGES C)

find_package(aicpu 0.1 REQUIRED COMPONENTS c)
add_executable(program program.c)
target_link_libraries(program PRIVATE aicpu::c)
