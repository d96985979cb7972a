if(NOT TARGET aicpu::cann)
  return()
endif()

add_executable(cann_test
  broadcast_test.cc data_classes_test.cc kernel_util_test.cc macros_test.cc mock_libsecurec.cc running_test.cc
  securec_test.cc)
target_link_libraries(cann_test PRIVATE aicpu::cann GTest::gtest_main)
# Before C++20, a check macro with no message is an extension.
set_source_files_properties(macros_test.cc PROPERTIES COMPILE_OPTIONS -Wno-pedantic)
compile_as_one_file(cann_test)
# One opens up private members, and the other stands in for a library.
set_source_files_properties(running_test.cc mock_libsecurec.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gtest_discover_tests(cann_test TEST_PREFIX cann. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 300)

add_subdirectory(compile)
add_subdirectory(inference)
add_subdirectory(linking)

# Never built. It tells clang-tidy and editors how to read the files that are compiled outside this build.
set(example ${PROJECT_SOURCE_DIR}/examples/cann_kernel)
file(GLOB compiled_elsewhere compile/*.cc ${example}/*.cc ${example}/op_*/*.cpp ${example}/tests/ut/*/*.cpp)
set(python ${PROJECT_SOURCE_DIR}/python/tests)
file(GLOB_RECURSE op_folders ${python}/*.cpp)
add_library(cann_compiled_elsewhere OBJECT EXCLUDE_FROM_ALL ${compiled_elsewhere} ${op_folders})
target_include_directories(cann_compiled_elsewhere PRIVATE
  ${python}/checked/common/inc ${python}/checked/tests/ut/op_kernel_aicpu)
target_link_libraries(cann_compiled_elsewhere PRIVATE aicpu::cann_testing GTest::gtest)
