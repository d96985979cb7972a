find_package(benchmark REQUIRED)
find_package(dlpack REQUIRED NO_MODULE)
find_package(Threads REQUIRED)

file(READ cases/workloads.txt tables)
file(CONFIGURE OUTPUT workloads.inc CONTENT "R\"tables(@tables@)tables\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases/workloads.txt)

# The cases and the floor, which bench/compare loads too. They need the library's headers, but none of its code.
file(GLOB sources CONFIGURE_DEPENDS cases/*.cc)
add_library(aicpu_cases SHARED ${sources} floor.cc)
target_compile_options(aicpu_cases PRIVATE -O1)  # no input is made while the clock runs, and this compiles sooner
target_include_directories(aicpu_cases PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(aicpu_cases SYSTEM PRIVATE ${AICPU_HIGHWAY_INCLUDE_DIR})
target_link_libraries(aicpu_cases PUBLIC dlpack::dlpack Threads::Threads)
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(floor.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
endif()

add_library(aicpu_call STATIC tools/call.cc)
target_link_libraries(aicpu_call PUBLIC aicpu_cases aicpu::c aicpu::aicpu)

add_executable(aicpu_bench tools/google_benchmark.cc)
target_link_libraries(aicpu_bench PRIVATE aicpu_call benchmark::benchmark)

# These use internals that a shared library hides, or load a second build of the library.
if(NOT BUILD_SHARED_LIBS)
  add_library(aicpu_tool_main OBJECT tools/main.cc)
  target_link_libraries(aicpu_tool_main PRIVATE aicpu_call)
  foreach(tool against instructions ladder more_cores strategies)
    add_executable(aicpu_${tool} tools/${tool}.cc)
    target_include_directories(aicpu_${tool} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(aicpu_${tool} PRIVATE aicpu_tool_main aicpu_call ${CMAKE_DL_LIBS})
  endforeach()
  set(team_split _ZNK5aicpu8lib_impl4Team5SplitEllNS0_11FunctionRefIJNS0_5ShardEEEE)
  target_compile_definitions(aicpu_more_cores PRIVATE TEAM_SPLIT="${team_split}")
  target_link_options(aicpu_more_cores PRIVATE LINKER:--wrap=${team_split})
endif()
