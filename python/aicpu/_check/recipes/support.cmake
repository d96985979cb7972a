# Builds a repository's test support once for all its folders, as kernel.a and inference.a. AICPU_OP_FOLDER is the
# repository's tests/ut.
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")
file(CONFIGURE OUTPUT empty.cpp CONTENT "") # a repository may have no support of one kind

function(add_support name runtime folder pattern)
  _aicpu_glob(sources GLOB "${AICPU_OP_FOLDER}/${folder}" ${pattern})
  add_library(${name} STATIC "${CMAKE_BINARY_DIR}/empty.cpp" ${sources})
  _aicpu_compile_as_cann(${name} ${runtime} "${ROOT}" "${AICPU_OP_FOLDER}/${folder}")
  target_link_libraries(${name} PRIVATE GTest::gtest)
  target_compile_options(${name} PRIVATE ${test_flags})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX "")
endfunction()

add_support(kernel.a aicpu::cann op_kernel_aicpu utils/aicpu_test_utils.cpp)
add_support(inference.a aicpu::cann_testing common infer*.cpp)
