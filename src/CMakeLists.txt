find_package(Threads REQUIRED)
include(../cmake/highway.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cc platform/*.cc threads/*.cc core/*.cc simd/*.cc ops/*.cc api/*.cc)
add_library(aicpu ${sources})
add_library(aicpu::aicpu ALIAS aicpu)

target_compile_features(aicpu PUBLIC cxx_std_17)
target_include_directories(aicpu
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(aicpu SYSTEM PRIVATE ${highway_include_dir})
target_link_libraries(aicpu PRIVATE Threads::Threads)
# Results must be the same bits on every instruction set, whatever flags an enclosing project sets.
target_compile_options(aicpu PRIVATE -fno-fast-math -ffp-contract=off)
# Its loops have constant lengths, so -O3 only makes it larger and slower to compile.
set_source_files_properties(ops/indexed/loops/row_loops.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# Skylake does not cache a jump that crosses 32 bytes. Where the linker put these loops changed their speed by half.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-Wa,-mbranches-within-32B-boundaries AICPU_PADS_JUMPS)
if(AICPU_PADS_JUMPS)
  set_source_files_properties(ops/repeat_interleave/broadcast.cc ops/repeat_interleave/stamp.cc
    PROPERTIES COMPILE_OPTIONS -Wa,-mbranches-within-32B-boundaries)
endif()
# dlclose must not unmap a sleeping worker or a registered kernel.
target_link_options(aicpu PUBLIC LINKER:-z,nodelete)
set_target_properties(aicpu PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(cann)
add_subdirectory(c)

foreach(library aicpu aicpu_cann aicpu_c)
  if(TARGET ${library})
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    # The C++ ABI changes with each minor version, while the C API keeps its own.
    set(soversion ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(library STREQUAL aicpu_c)
      set(exports ${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
      set(soversion 0)
    endif()
    # With no DEFINE_SYMBOL, a static and a shared build compile alike, and so can share their objects.
    set_target_properties(${library} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${soversion} DEFINE_SYMBOL "" LINK_DEPENDS ${exports})
    target_link_options(${library} PRIVATE LINKER:--version-script=${exports})
    if(AICPU_PRECOMPILE_HEADERS AND NOT library STREQUAL aicpu_c)
      target_precompile_headers(${library} PRIVATE
        <algorithm> <atomic> <cmath> <complex> <functional> <memory> <memory_resource> <string> <variant> <vector>)
    endif()
  endif()
endforeach()
