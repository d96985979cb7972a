find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE
  src/arguments.cc src/dlpack.cc src/dtypes.cc src/lists.cc src/module.cc src/pytorch.cc src/rounding.cc
  src/run.cc src/views.cc)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_native PRIVATE aicpu::aicpu Python::NumPy)
target_compile_definitions(_native PRIVATE AICPU_VERSION="${PROJECT_VERSION}")
# The module keeps its copy of the library to itself, in case the process has loaded another.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _native LIBRARY DESTINATION aicpu COMPONENT python EXCLUDE_FROM_ALL)
