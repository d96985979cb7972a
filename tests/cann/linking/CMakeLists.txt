# However a user's kernel is linked, it replaces the built-in op of its name.
add_library(cann_kernel_object OBJECT replacement.cc)
set_target_properties(cann_kernel_object PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(cann_kernel_object PRIVATE aicpu::cann)
add_library(cann_host_object OBJECT host.cc)
target_link_libraries(cann_host_object PRIVATE aicpu::aicpu)
set(kernel $<TARGET_OBJECTS:cann_kernel_object>)
set(host $<TARGET_OBJECTS:cann_host_object>)

add_library(cann_kernel_archive STATIC ${kernel})
target_link_libraries(cann_kernel_archive PUBLIC aicpu::cann)

function(add_linking_test name before_main in_main)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "OBJECTS;LIBRARIES;ARGUMENTS")
  add_executable(cann_${name} ${arg_OBJECTS})
  target_link_libraries(cann_${name} PRIVATE ${arg_LIBRARIES} ${CMAKE_DL_LIBS})
  add_test(NAME cann.linking.${name} COMMAND cann_${name} ${before_main} ${in_main} ${arg_ARGUMENTS})
endfunction()

# Objects are initialized in the order in which they are linked.
add_linking_test(kernel_first user user OBJECTS ${kernel} ${host} LIBRARIES aicpu::cann)
add_linking_test(kernel_last built-in user OBJECTS ${host} ${kernel} LIBRARIES aicpu::cann)
add_linking_test(whole_archive built-in user
  OBJECTS ${host} LIBRARIES -Wl,--whole-archive cann_kernel_archive -Wl,--no-whole-archive)
add_linking_test(plain_archive_is_dropped built-in built-in OBJECTS ${host} LIBRARIES cann_kernel_archive)

if(BUILD_SHARED_LIBS)
  add_library(cann_kernel_module MODULE ${kernel})
  target_link_libraries(cann_kernel_module PRIVATE aicpu::cann)
  add_linking_test(module built-in user
    OBJECTS ${host} LIBRARIES aicpu::aicpu ARGUMENTS $<TARGET_FILE:cann_kernel_module>)
  add_dependencies(cann_module cann_kernel_module)
endif()
