# Precompiles the standard library, Eigen and GoogleTest, as kernel.h.gch, inference.h.gch and test.h.gch. CANN's own
# headers are left out, since tests include those under `#define private public`.
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")

function(precompile header flags libraries)
  set(content "")
  foreach(include aicpu/cann/lib_impl/standard_headers.h memory_resource optional variant ${ARGN})
    string(APPEND content "#include <${include}>\n")
  endforeach()
  set(file "${CMAKE_BINARY_DIR}/${header}")
  file(CONFIGURE OUTPUT "${file}" CONTENT "${content}")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_custom_target(${header}.gch) # only GCC falls back on a header's text when it cannot use the compiled form
    return()
  endif()
  set_source_files_properties("${file}" PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-x;c++-header")
  add_library(${header}_object OBJECT "${file}")
  target_link_libraries(${header}_object PRIVATE aicpu::cann ${libraries})
  target_compile_options(${header}_object PRIVATE ${flags})
  set_target_properties(${header}_object PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_custom_target(${header}.gch
    "${CMAKE_COMMAND}" -E create_symlink $<TARGET_OBJECTS:${header}_object> ${header}.gch VERBATIM)
  add_dependencies(${header}.gch ${header}_object)
endfunction()

precompile(inference.h "${kernel_flags}" "")
precompile(kernel.h "${kernel_flags}" "" unsupported/Eigen/CXX11/Tensor)
precompile(test.h "${test_flags}" GTest::gtest gtest/gtest.h unsupported/Eigen/CXX11/Tensor)
