# How `aicpu check` compiles. A precompiled header serves only code that has the same flags.

find_package(GTest QUIET)
if(NOT TARGET GTest::gtest_main)
  message(FATAL_ERROR "GoogleTest was not found. Install it (Debian: libgtest-dev; conda-forge: gtest).")
endif()

# Eigen is too slow with no optimization, and more of it blurs source lines.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG -fno-optimize-sibling-calls")
# Without this, GCC cannot compile a kernel that passes an always-inline function by pointer.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-findirect-inlining>)
if(SANITIZE)
  add_compile_options(-fsanitize=${SANITIZE} -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SANITIZE})
endif()

# Tracking assignments takes a third of the time that GCC spends on Eigen's expressions.
set(kernel_flags -g2 $<$<CXX_COMPILER_ID:GNU>:-fno-var-tracking-assignments>)
set(test_flags -O0 -fPIC)
