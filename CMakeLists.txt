cmake_minimum_required(VERSION 3.25)
project(aicpu VERSION 0.1.0 DESCRIPTION "CPU operators with the API of CANN's AICPU kernels" LANGUAGES CXX)

option(AICPU_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(AICPU_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(AICPU_BUILD_PYTHON "Build the Python extension" OFF)

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)

include(GNUInstallDirs)
add_subdirectory(src)

if(AICPU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(AICPU_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(AICPU_BUILD_PYTHON)
  add_subdirectory(python)
endif()
