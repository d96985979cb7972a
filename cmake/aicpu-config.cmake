# find_package(aicpu) gives aicpu::aicpu; also aicpu::cann if Eigen is there, and aicpu::c if DLPack is. COMPONENTS
# insists on those.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/aicpu-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/aicpu-add-op.cmake")

set(aicpu_cann_FOUND FALSE)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/aicpu-cann-targets.cmake")
  if(NOT TARGET Eigen3::Eigen)
    find_package(Eigen3 QUIET NO_MODULE)
  endif()
  if(TARGET Eigen3::Eigen)
    include("${CMAKE_CURRENT_LIST_DIR}/aicpu-cann-targets.cmake")
    set(aicpu_cann_FOUND TRUE)
  endif()
endif()

set(aicpu_c_FOUND FALSE)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/aicpu-c-targets.cmake")
  if(NOT TARGET dlpack::dlpack)
    find_package(dlpack QUIET NO_MODULE)
  endif()
  if(TARGET dlpack::dlpack)
    include("${CMAKE_CURRENT_LIST_DIR}/aicpu-c-targets.cmake")
    set(aicpu_c_FOUND TRUE)
  endif()
endif()

foreach(aicpu_component IN LISTS aicpu_FIND_COMPONENTS)
  if(aicpu_FIND_REQUIRED_${aicpu_component} AND NOT aicpu_${aicpu_component}_FOUND)
    set(aicpu_FOUND FALSE)
    string(CONCAT aicpu_NOT_FOUND_MESSAGE "There is no component \"${aicpu_component}\" here. There may be cann, "
      "which needs Eigen (Debian: libeigen3-dev), and c, which needs DLPack (Debian: libdlpack-dev), each both "
      "when aicpu is built and when it is used.")
  endif()
endforeach()
