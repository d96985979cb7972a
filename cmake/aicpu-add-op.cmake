# aicpu_add_op(NAME FOLDER [SOURCES file...] [INCLUDE_DIRECTORIES folder...] [DEPENDS target...])
#
# Builds a CANN op folder as it stands. Whatever links the target NAME has the op registered. With testing enabled,
# the folder's tests become the CTest tests NAME.kernel and NAME.inference.
cmake_policy(VERSION 3.10...3.25)

function(aicpu_add_op name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;INCLUDE_DIRECTORIES;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "aicpu_add_op(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}. "
      "After the folder come SOURCES, INCLUDE_DIRECTORIES and DEPENDS.")
  endif()
  if(NOT TARGET aicpu::cann)
    message(FATAL_ERROR "aicpu_add_op(${name}) needs aicpu::cann, which needs Eigen (Debian: libeigen3-dev) both "
      "when aicpu is built and when it is used.")
  endif()
  file(REAL_PATH "${folder}" folder)

  _aicpu_glob(kernel GLOB_RECURSE "${folder}" op_kernel_aicpu/*.cpp)
  list(FILTER kernel EXCLUDE REGEX "_def\\.cpp$")
  if(NOT kernel)
    message(FATAL_ERROR "aicpu_add_op(${name}): there is no kernel. Looked for op_kernel_aicpu/*.cpp, other than "
      "*_def.cpp, in\n  ${folder}\n")
  endif()
  _aicpu_glob(inference GLOB "${folder}" op_host/*_infershape.cpp op_graph/*_graph_infer.cpp)
  _aicpu_wrap_protos(protos ${name} "${folder}")
  _aicpu_find_root(root "${folder}")

  set(includes "")
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND includes "${include}")
  endforeach()
  foreach(other IN LISTS arg_DEPENDS)
    # TARGET_EXISTS refuses what cannot be a target's name, such as a library's path.
    if(other MATCHES "^[-+.:A-Za-z0-9_]+$")
      list(APPEND includes "$<$<TARGET_EXISTS:${other}>:$<TARGET_PROPERTY:${other},AICPU_OP_KERNEL_FOLDER>>")
    endif()
  endforeach()

  # Nothing refers to a registration by its symbol. A linker drops such a member of an archive and such a shared
  # library, but never an object file.
  add_library(${name}_objects OBJECT ${kernel} ${inference} ${protos} ${arg_SOURCES})
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE $<TARGET_OBJECTS:${name}_objects> ${arg_DEPENDS} aicpu::cann)
  add_dependencies(${name} ${name}_objects) # Makefiles do not infer this
  set_target_properties(${name} PROPERTIES
    AICPU_OP_FOLDER "${folder}"
    AICPU_OP_KERNEL_FOLDER "${folder}/op_kernel_aicpu"
    AICPU_OP_ROOT "${root}"
    AICPU_OP_INCLUDES "${includes}")
  target_include_directories(${name}_objects PRIVATE "${folder}/op_kernel_aicpu")
  _aicpu_compile_as_cann(${name}_objects aicpu::cann "${root}" ${includes})
  target_link_libraries(${name}_objects PRIVATE ${arg_DEPENDS})

  if(CMAKE_TESTING_ENABLED)
    _aicpu_add_op_tests(${name})
  else()
    # enable_testing() may yet follow.
    set_property(DIRECTORY APPEND PROPERTY AICPU_UNTESTED_OPS ${name})
    cmake_language(DEFER CALL _aicpu_add_late_tests)
  endif()
endfunction()

# The files that match the further arguments, below a folder whose own name may hold wildcards.
function(_aicpu_glob result mode folder)
  string(REGEX REPLACE "[][*?]" "[\\0]" literal "${folder}")
  list(TRANSFORM ARGN PREPEND "${literal}/" OUTPUT_VARIABLE patterns)
  file(${mode} files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${patterns})
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Each proto gets a source of its own, as unrelated ones share include guards.
function(_aicpu_wrap_protos result name folder)
  _aicpu_glob(protos GLOB "${folder}" op_graph/*_proto.h)
  set(sources "")
  foreach(proto IN LISTS protos)
    cmake_path(GET proto STEM LAST_ONLY stem)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_protos/${stem}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"@proto@\"\n" @ONLY)
    list(APPEND sources "${source}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# The nearest folder above that looks like the top of a CANN repository. A folder that stands alone is its own.
function(_aicpu_find_root result folder)
  set(${result} "${folder}" PARENT_SCOPE)
  while(NOT folder STREQUAL "/")
    cmake_path(GET folder PARENT_PATH folder)
    set(signs 0)
    foreach(sign version.cmake build.sh common/inc tests/ut/op_kernel_aicpu/utils)
      if(EXISTS "${folder}/${sign}")
        math(EXPR signs "${signs} + 1")
      endif()
    endforeach()
    if(signs GREATER 1)
      set(${result} "${folder}" PARENT_SCOPE)
      return()
    endif()
  endwhile()
endfunction()

# Gives a target the headers of `runtime`, then the further arguments' folders, then those of the repository.
function(_aicpu_compile_as_cann target runtime root)
  target_link_libraries(${target} PRIVATE ${runtime})
  # A repository has headers with the names of the runtime's, which must come first. An installed runtime's are system
  # headers, so only other system headers can come after them.
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:${runtime},INTERFACE_INCLUDE_DIRECTORIES>
    ${ARGN} "${root}/common/inc" "${root}/common/inc/op_api" "${root}")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF COMPILE_WARNING_AS_ERROR OFF)

  # -Wno-error does not undo -Werror=some-warning.
  get_target_property(options ${target} COMPILE_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(REGEX MATCHALL "-Werror=[-+a-z0-9]+" errors "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}")
  list(TRANSFORM errors REPLACE "^-W" "-Wno-")
  # CANN's ops are written for GCC, which only warns of a variable that narrows in braces.
  target_compile_options(${target} PRIVATE -Wno-error ${errors} $<$<CXX_COMPILER_ID:Clang>:-Wno-error=c++11-narrowing>)
endfunction()

function(_aicpu_add_late_tests)
  get_directory_property(names AICPU_UNTESTED_OPS)
  set_property(DIRECTORY PROPERTY AICPU_UNTESTED_OPS "")
  if(CMAKE_TESTING_ENABLED)
    foreach(name IN LISTS names)
      _aicpu_add_op_tests(${name})
    endforeach()
  endif()
endfunction()

function(_aicpu_add_op_tests name)
  get_target_property(folder ${name} AICPU_OP_FOLDER)
  _aicpu_glob(kernel_tests GLOB "${folder}" tests/ut/op_kernel_aicpu/test_*.cpp)
  _aicpu_glob(inference_tests GLOB "${folder}" tests/ut/op_host/test_*_infershape.cpp)
  if(NOT kernel_tests AND NOT inference_tests)
    return()
  endif()
  if(NOT TARGET GTest::gtest_main)
    find_package(GTest QUIET)
  endif()
  if(NOT TARGET GTest::gtest_main)
    message(WARNING "aicpu_add_op(${name}): GoogleTest was not found (Debian: libgtest-dev), so there are no tests.")
    return()
  endif()

  if(kernel_tests)
    # As objects, since its comparisons override weak ones, which an archive would leave in place.
    _aicpu_add_test_program(${name} kernel aicpu::cann tests/ut/op_kernel_aicpu
      OBJECT utils/aicpu_test_utils.cpp ${kernel_tests})
  endif()
  if(inference_tests)
    _aicpu_add_test_program(${name} inference aicpu::cann_testing tests/ut/common STATIC infer*.cpp ${inference_tests})
  endif()
endfunction()

# Tests of one kind, from the further arguments. Their support lies in `support_folder` of the repository, and is
# compiled once for all its ops.
function(_aicpu_add_test_program name kind runtime support_folder support_type support_pattern)
  get_target_property(folder ${name} AICPU_OP_FOLDER)
  get_target_property(root ${name} AICPU_OP_ROOT)
  get_target_property(includes ${name} AICPU_OP_INCLUDES)
  set(support_folder "${root}/${support_folder}")

  set(program ${name}_${kind}_test)
  add_executable(${program} ${ARGN})
  target_include_directories(${program} PRIVATE "${folder}/op_kernel_aicpu")
  _aicpu_compile_as_cann(${program} ${runtime} "${root}"
    ${includes} "${support_folder}" "${folder}/op_graph" "${folder}/op_host")

  _aicpu_glob(sources GLOB "${support_folder}" ${support_pattern})
  if(sources)
    string(MD5 hash "${root}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(support aicpu_${kind}_support_${hash})
    if(NOT TARGET ${support})
      add_library(${support} ${support_type} EXCLUDE_FROM_ALL ${sources})
      _aicpu_compile_as_cann(${support} ${runtime} "${root}" "${support_folder}")
      target_link_libraries(${support} PRIVATE GTest::gtest)
    endif()
    target_link_libraries(${program} PRIVATE ${support})
  endif()
  target_link_libraries(${program} PRIVATE ${name} GTest::gtest_main GTest::gtest)

  # Tests that read files expect to run four levels below the top of their repository.
  set(working_folder "${root}/tests/ut/op_kernel_aicpu/utils")
  if(root STREQUAL folder OR NOT IS_DIRECTORY "${working_folder}")
    set(working_folder "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  add_test(NAME ${name}.${kind} COMMAND ${program} WORKING_DIRECTORY "${working_folder}")
endfunction()
