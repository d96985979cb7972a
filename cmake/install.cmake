# Installs the libraries, their headers, and the files for find_package and pkg-config. No installed file holds an
# absolute path, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aicpu)
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${pc_dir} OUTPUT_VARIABLE pc_to_includedir)

# Each library has its own export file, so that aicpu::aicpu can be loaded where there is no Eigen or DLPack.
function(aicpu_install_library package)
  install(TARGETS ${ARGN} EXPORT ${package}-targets)
  install(EXPORT ${package}-targets NAMESPACE aicpu:: DESTINATION ${config_dir})
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

aicpu_install_library(aicpu aicpu)
install(DIRECTORY include/aicpu TYPE INCLUDE PATTERN cann EXCLUDE PATTERN c_api.h EXCLUDE)

if(TARGET aicpu_cann)
  set_target_properties(aicpu_cann PROPERTIES EXPORT_NAME cann)
  set_property(TARGET aicpu_cann APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  set_target_properties(aicpu_cann_testing PROPERTIES EXPORT_NAME cann_testing)
  aicpu_install_library(aicpu-cann aicpu_cann aicpu_cann_testing)
  install(DIRECTORY include/aicpu/cann ${PROJECT_BINARY_DIR}/include/aicpu/cann
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/aicpu)
endif()

if(TARGET aicpu_c)
  set_target_properties(aicpu_c PROPERTIES EXPORT_NAME c)
  set_property(TARGET aicpu_c APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  # A C program must not name the shared C++ library, whose soname changes.
  set(pc_c_libraries aicpu_c)
  if(NOT BUILD_SHARED_LIBS)
    get_property(cxx_runtime TARGET aicpu_c PROPERTY AICPU_CXX_RUNTIME)
    list(APPEND pc_c_libraries aicpu ${cxx_runtime})
  endif()
  list(TRANSFORM pc_c_libraries PREPEND -l)
  list(JOIN pc_c_libraries " " pc_c_libraries)
  aicpu_install_library(aicpu-c aicpu_c)
  install(FILES include/aicpu/c_api.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/aicpu)
endif()

write_basic_package_version_file(aicpu-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/aicpu-config.cmake cmake/aicpu-add-op.cmake ${PROJECT_BINARY_DIR}/aicpu-config-version.cmake
  DESTINATION ${config_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/aicpu)
