find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)

file(READ workloads.txt tables)
file(CONFIGURE OUTPUT workloads.inc CONTENT "R\"tables(@tables@)tables\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS workloads.txt)

add_library(aicpu_workloads STATIC table.cc workloads.cc)
target_include_directories(aicpu_workloads PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(aicpu_workloads PUBLIC aicpu::aicpu)
target_compile_options(aicpu_workloads PRIVATE -ffp-contract=off)  # the plain loops must give the library's bits

add_executable(aicpu_bench main.cc floor.cc)
target_include_directories(aicpu_bench SYSTEM PRIVATE ${AICPU_HIGHWAY_INCLUDE_DIR})
target_link_libraries(aicpu_bench PRIVATE aicpu_workloads benchmark::benchmark Threads::Threads)
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(floor.cc PROPERTIES COMPILE_OPTIONS -march=native)  # as bench/compare builds it
endif()

add_executable(aicpu_instructions instructions.cc)
target_link_libraries(aicpu_instructions PRIVATE aicpu_workloads)
