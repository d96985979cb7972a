# Compiling the tests takes longer than running them. References must round as the library does.
add_compile_options($<$<CONFIG:Release>:-O1> -ffp-contract=off)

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
add_subdirectory(docs)
add_subdirectory(install)
