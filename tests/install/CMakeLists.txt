# Each route by which a program outside the checkout gets the library, static and shared. routes.sh does the work.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The projects that these tests configure use this build's compiler and dependencies.
set(settings "")
foreach(name CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_COMPILE_WARNING_AS_ERROR CMAKE_BUILD_RPATH
    CMAKE_INSTALL_RPATH AICPU_HIGHWAY_INCLUDE_DIR Eigen3_DIR GTest_DIR CMAKE_C_COMPILER dlpack_DIR)
  string(APPEND settings "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/settings.cmake "${settings}set(CMAKE_BUILD_TYPE Release CACHE STRING \"\")\n")

if(TARGET aicpu_c)
  find_package(dlpack REQUIRED NO_MODULE)
  get_target_property(dlpack_headers dlpack::dlpack INTERFACE_INCLUDE_DIRECTORIES)
endif()

function(aicpu_route_test labels fixture_role)
  list(JOIN ARGN . name)
  add_test(NAME install.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/routes.sh ${ARGN})
  set_tests_properties(install.${name} PROPERTIES LABELS "${labels}" ${fixture_role} installed
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CC=${CMAKE_C_COMPILER};DLPACK=${dlpack_headers};CMAKE_GENERATOR=${CMAKE_GENERATOR};VERSION=${PROJECT_VERSION}"
    ENVIRONMENT_MODIFICATION "PKG_CONFIG_PATH=path_list_prepend:${Eigen3_DIR}/../../pkgconfig")
endfunction()

aicpu_route_test(install FIXTURES_SETUP prepare)
aicpu_route_test("install;slow" FIXTURES_REQUIRED fetch_content)
aicpu_route_test(install FIXTURES_REQUIRED shared_library shared)
foreach(linkage static shared)
  aicpu_route_test(install FIXTURES_REQUIRED find_package ${linkage})
  aicpu_route_test(install FIXTURES_REQUIRED pkg_config ${linkage})
  aicpu_route_test("install;slow" FIXTURES_REQUIRED packages ${linkage})
  if(TARGET aicpu_c)
    aicpu_route_test(install FIXTURES_REQUIRED c_program ${linkage})
  endif()
  if(TARGET aicpu_cann)
    aicpu_route_test(install FIXTURES_REQUIRED cann_example ${linkage})
    aicpu_route_test(install FIXTURES_REQUIRED op_folders ${linkage})
    aicpu_route_test(install FIXTURES_REQUIRED cann_pkg_config ${linkage})
  endif()
endforeach()
if(TARGET aicpu_cann)
  aicpu_route_test("install;slow" FIXTURES_REQUIRED cann_fetch_content)
endif()
if(TARGET aicpu_cann AND TARGET aicpu_c)
  aicpu_route_test(install FIXTURES_REQUIRED exported_symbols shared)
endif()
