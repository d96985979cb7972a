# Builds a folder's tests, with the recorder and the replays linked in. PRECOMPILED and SUPPORT may name the trees in
# which precompiled.cmake and support.cmake were built.
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")
include("${aicpu_DIR}/aicpu-check-targets.cmake")
target_link_libraries(aicpu::check INTERFACE GTest::gtest_main) # the checker's main calls GoogleTest's

# aicpu_add_op compiles a repository's test support only if these targets do not exist yet.
if(SUPPORT)
  _aicpu_find_root(root "${AICPU_OP_FOLDER}")
  string(MD5 hash "${root}")
  string(SUBSTRING ${hash} 0 8 hash)
  add_library(aicpu_kernel_support_${hash} INTERFACE)
  add_library(aicpu_inference_support_${hash} INTERFACE)
  # The kernel tests' comparisons override weak ones, which a plain archive would leave in place.
  target_link_libraries(aicpu_kernel_support_${hash} INTERFACE
    -Wl,--whole-archive "${SUPPORT}/kernel.a" -Wl,--no-whole-archive)
  target_link_libraries(aicpu_inference_support_${hash} INTERFACE "${SUPPORT}/inference.a")
endif()

# Has those of a target's sources that match `pattern` begin with a precompiled header.
function(use_precompiled header target pattern)
  if(PRECOMPILED AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "${pattern}")
    set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -include "${PRECOMPILED}/${header}" -fpch-deps -Winvalid-pch)
  endif()
endfunction()

enable_testing()
add_op_folder(op)
target_compile_options(op_objects PRIVATE ${kernel_flags})
use_precompiled(kernel.h op_objects "/op_kernel_aicpu/")
use_precompiled(inference.h op_objects "/(op_host|op_graph|op_protos)/[^/]*$")
foreach(program op_kernel_test op_inference_test)
  if(TARGET ${program})
    target_compile_options(${program} PRIVATE ${test_flags})
    use_precompiled(test.h ${program} ".")
  endif()
endforeach()
target_link_libraries(op_kernel_test PRIVATE aicpu::check)
get_test_property(op.kernel WORKING_DIRECTORY working_folder)
file(WRITE "${CMAKE_BINARY_DIR}/working_folder" "${working_folder}")
