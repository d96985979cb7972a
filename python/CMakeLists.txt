find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE
  src/any_op.cc src/array_call.cc src/arrays.cc src/dlpack.cc src/dtypes.cc src/import.cc src/lists.cc src/module.cc
  src/rounding.cc)
target_compile_options(nanobind-static PRIVATE -w)
# A small call crosses most of these files. Clang's form of this would need a linker plugin.
target_compile_options(_native PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flto>)
target_link_options(_native PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flto>)
target_compile_options(_native PRIVATE -fno-plt)  # it also makes dozens of calls into other libraries
target_link_libraries(_native PRIVATE aicpu::aicpu Python::NumPy ${CMAKE_DL_LIBS})
target_compile_definitions(_native PRIVATE AICPU_VERSION="${PROJECT_VERSION}")
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
install(TARGETS _native LIBRARY DESTINATION .)

add_subdirectory(src/torch)

if(TARGET aicpu_cann)
  add_subdirectory(../tools/check check)
endif()

# The loader would take any libaicpu.so that the process has for ours. And a wheel cannot hold a version's symlinks.
foreach(library aicpu aicpu_cann aicpu_c)
  if(TARGET ${library})
    set_property(TARGET ${library} PROPERTY OUTPUT_NAME ${library}_python)
    set_property(TARGET ${library} PROPERTY VERSION)
    set_property(TARGET ${library} PROPERTY SOVERSION)
  endif()
endforeach()
