find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)

file(READ workloads.txt tables)
file(CONFIGURE OUTPUT workloads.inc CONTENT "R\"tables(@tables@)tables\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS workloads.txt)

add_library(aicpu_workloads STATIC layout.cc table.cc workloads.cc)
target_include_directories(aicpu_workloads PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(aicpu_workloads PUBLIC aicpu::aicpu)
target_compile_options(aicpu_workloads PRIVATE -ffp-contract=off)  # the plain loops must give the library's bits

add_executable(aicpu_bench main.cc floor.cc)
target_include_directories(aicpu_bench SYSTEM PRIVATE ${AICPU_HIGHWAY_INCLUDE_DIR})
target_link_libraries(aicpu_bench PRIVATE aicpu_workloads benchmark::benchmark Threads::Threads)
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(floor.cc PROPERTIES COMPILE_OPTIONS -march=native)  # as bench/compare builds it
endif()

add_subdirectory(ladder)

add_executable(aicpu_instructions instructions.cc)
target_link_libraries(aicpu_instructions PRIVATE aicpu_workloads)

# It times the library's shards, which a shared library hides.
if(NOT BUILD_SHARED_LIBS)
  set(team_split _ZNK5aicpu8lib_impl4Team5SplitEllNS0_11FunctionRefIJNS0_5ShardEEEE)
  add_executable(aicpu_more_cores more_cores.cc)
  target_include_directories(aicpu_more_cores PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(aicpu_more_cores PRIVATE TEAM_SPLIT="${team_split}")
  target_link_options(aicpu_more_cores PRIVATE LINKER:--wrap=${team_split})
  target_link_libraries(aicpu_more_cores PRIVATE aicpu_workloads)
endif()
