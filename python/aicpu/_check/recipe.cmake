# The recipe of `aicpu check`: the folder's tests, with the recorder and the replays linked in.

find_package(GTest QUIET)
if(NOT TARGET GTest::gtest_main)
  message(FATAL_ERROR "GoogleTest was not found. Install it (Debian: libgtest-dev; conda-forge: gtest).")
endif()
include("${aicpu_DIR}/aicpu-check-targets.cmake")
target_link_libraries(aicpu::check INTERFACE GTest::gtest_main) # the checker's main calls GoogleTest's

# Eigen is too slow with no optimization, and more of it blurs source lines.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG -fno-optimize-sibling-calls")
if(SANITIZE)
  add_compile_options(-fsanitize=${SANITIZE} -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SANITIZE})
endif()

enable_testing()
add_op_folder(op)
# Tracking assignments takes a third of the time that GCC spends on Eigen's expressions.
target_compile_options(op_objects PRIVATE -g2 $<$<CXX_COMPILER_ID:GNU>:-fno-var-tracking-assignments>)
target_compile_options(op_kernel_test PRIVATE -O0)
target_link_libraries(op_kernel_test PRIVATE aicpu::check)
get_test_property(op.kernel WORKING_DIRECTORY working_folder)
file(WRITE "${CMAKE_BINARY_DIR}/working_folder" "${working_folder}")

if(TARGET op_inference_test)
  target_compile_options(op_inference_test PRIVATE -O0)
endif()
