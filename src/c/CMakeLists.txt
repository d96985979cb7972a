# No version is asked for: DLTensor has had one layout from 0.6 on.
find_package(dlpack QUIET NO_MODULE)
if(NOT TARGET dlpack::dlpack)
  message(STATUS "DLPack was not found (Debian: libdlpack-dev), so aicpu::c is left out")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(aicpu_c ${sources})
add_library(aicpu::c ALIAS aicpu_c)

target_include_directories(aicpu_c PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(aicpu_c PUBLIC dlpack::dlpack PRIVATE aicpu::aicpu)
target_link_options(aicpu_c INTERFACE LINKER:-z,nodelete)
set_target_properties(aicpu_c PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# A C compiler does not link the C++ runtime by itself.
if(NOT BUILD_SHARED_LIBS)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  target_link_libraries(aicpu_c PRIVATE ${runtime})
  set_target_properties(aicpu_c PROPERTIES AICPU_CXX_RUNTIME "${runtime}")
endif()
