# aicpu::check, which `aicpu check` links into a folder's tests. Only the wheel has it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(aicpu_check STATIC ${sources})
target_include_directories(aicpu_check PRIVATE .)
target_link_libraries(aicpu_check PRIVATE aicpu::aicpu rt)
target_compile_options(aicpu_check PRIVATE -O1 -g0)
set_target_properties(aicpu_check PROPERTIES
  POSITION_INDEPENDENT_CODE ON EXPORT_NAME check UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(replay/parallel_for.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrapped.h)
file(STRINGS wrapped.h wrapped REGEX "^AICPU_WRAP")
string(REGEX MATCHALL "\"[A-Za-z0-9_]+\"" wrapped "${wrapped}")
list(TRANSFORM wrapped REPLACE "\"(.*)\"" "LINKER:--wrap=\\1")
target_link_options(aicpu_check INTERFACE ${wrapped})

install(TARGETS aicpu_check EXPORT aicpu-check-targets)
install(EXPORT aicpu-check-targets NAMESPACE aicpu:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/aicpu)
