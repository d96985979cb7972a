# These tests choose the machine that plans are made for, which a shared library hides.
add_library(aicpu_with_internals STATIC $<TARGET_OBJECTS:aicpu>)
target_include_directories(aicpu_with_internals PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
find_package(Threads REQUIRED)
target_link_libraries(aicpu_with_internals PUBLIC Threads::Threads)

file(GLOB support CONFIGURE_DEPENDS ../support/*.cc)
add_library(ops_test_support STATIC ${support})
target_include_directories(ops_test_support PUBLIC ..)
target_link_libraries(ops_test_support PUBLIC aicpu_with_internals GTest::gtest_main)
compile_as_one_file(ops_test_support)
# The references and generators do most of the tests' work, and all of it on one thread.
target_compile_options(ops_test_support PRIVATE -O1 -fno-sanitize=thread)

# Every *_test.cc here is part of ops_test, but for the two that need a program of their own.
file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
list(FILTER sources EXCLUDE REGEX "/(memory|huge)_test.cc$")
add_executable(ops_test ${sources})
compile_as_one_file(ops_test)
add_executable(ops_memory_test memory_test.cc)
add_executable(ops_huge_test huge_test.cc)
target_compile_options(ops_huge_test PRIVATE -O1)
foreach(program ops_test ops_memory_test ops_huge_test)
  target_link_libraries(${program} PRIVATE ops_test_support)
endforeach()

# The instruction set is chosen once in a process, so each gets its own run. Shards let ctest use more cores.
foreach(shard 0 1 2)
  set(sharding GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=${shard})
  add_test(NAME ops.best_isa.${shard} COMMAND ops_test)
  set_tests_properties(ops.best_isa.${shard} PROPERTIES LABELS isa ENVIRONMENT "${sharding}")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    foreach(isa baseline avx2)
      add_test(NAME ops.${isa}.${shard} COMMAND ops_test)
      set_tests_properties(ops.${isa}.${shard} PROPERTIES ENVIRONMENT "${sharding};AICPU_MAX_ISA=${isa}")
    endforeach()
  endif()
endforeach()

add_test(NAME ops.memory COMMAND ops_memory_test)
add_test(NAME ops.huge COMMAND ops_huge_test)
set_tests_properties(ops.huge PROPERTIES LABELS huge RUN_SERIAL ON)
