# No version is asked for, as no range accepts both Eigen 3.4 and Eigen 5.
find_package(Eigen3 QUIET NO_MODULE)
if(NOT TARGET Eigen3::Eigen)
  message(STATUS "Eigen was not found (Debian: libeigen3-dev), so aicpu::cann is left out")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(aicpu_cann ${sources})
add_library(aicpu::cann ALIAS aicpu_cann)

set(forwarding_root ${PROJECT_BINARY_DIR}/include)
include(${PROJECT_SOURCE_DIR}/cmake/cann-forwarding-headers.cmake)

target_include_directories(aicpu_cann PUBLIC
  $<BUILD_INTERFACE:${forwarding_root}>
  $<BUILD_INTERFACE:${forwarding_root}/aicpu/cann>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/aicpu/cann>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/aicpu/cann>)
target_link_libraries(aicpu_cann PUBLIC aicpu::aicpu Eigen3::Eigen)
set_target_properties(aicpu_cann PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# The headers that only CANN's inference tests need.
add_library(aicpu_cann_testing INTERFACE)
add_library(aicpu::cann_testing ALIAS aicpu_cann_testing)
target_include_directories(aicpu_cann_testing INTERFACE
  $<BUILD_INTERFACE:${forwarding_root}/aicpu/cann/testing>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/aicpu/cann/testing>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/aicpu/cann/testing>)
target_link_libraries(aicpu_cann_testing INTERFACE aicpu_cann)
