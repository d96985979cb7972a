# Compiling the tests takes longer than running them. References must round as the library does.
add_compile_options(-O0 -ffp-contract=off)

# GoogleTest's headers are parsed once, unless a tool needs a command for each file.
function(compile_as_one_file target)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

set(AICPU_GOOGLETEST_SOURCE_DIR "" CACHE PATH "Build GoogleTest from this source tree, as a cross build must")
if(AICPU_GOOGLETEST_SOURCE_DIR)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${AICPU_GOOGLETEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_subdirectory(runtime)
add_subdirectory(ops)
add_subdirectory(cann)
if(TARGET aicpu_c)
  enable_language(C)
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_C_EXTENSIONS OFF)
  add_subdirectory(c)
endif()
if(NOT CMAKE_CROSSCOMPILING)  # the examples have nothing that depends on the CPU
  add_subdirectory(docs)
endif()
add_subdirectory(install)
