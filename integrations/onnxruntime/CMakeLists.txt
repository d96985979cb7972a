# Only the headers are used: the runtime that loads the plugin hands it a table of functions.
find_path(AICPU_ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED
  DOC "ONNX Runtime's headers (conda-forge: onnxruntime-cpp)")

# It has the library's own objects, and so needs no libaicpu.so in a shared build either.
add_library(aicpu_onnxruntime MODULE
  lent.cc registration.cc scatter_elements.cc scatter_strings.cc $<TARGET_OBJECTS:aicpu>)
find_package(Threads REQUIRED)
target_link_libraries(aicpu_onnxruntime PRIVATE Threads::Threads)
target_include_directories(aicpu_onnxruntime PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(aicpu_onnxruntime SYSTEM PRIVATE ${AICPU_ONNXRUNTIME_INCLUDE_DIR})
target_compile_definitions(aicpu_onnxruntime PRIVATE ORT_API_MANUAL_INIT)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(aicpu_onnxruntime PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
set_target_properties(aicpu_onnxruntime PROPERTIES LINK_DEPENDS ${exports})
install(TARGETS aicpu_onnxruntime LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
