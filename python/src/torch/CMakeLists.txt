# aicpu.torch._native. It needs neither libtorch nor its headers, so one wheel serves every version of PyTorch.
nanobind_add_module(torch_native NB_SUPPRESS_WARNINGS NOMINSIZE
  aten_calls.cc aten_kernel.cc library.cc module.cc rows.cc threads.cc view.cc)
target_link_libraries(torch_native PRIVATE aicpu::aicpu ${CMAKE_DL_LIBS})
target_compile_options(torch_native PRIVATE -fno-fast-math -ffp-contract=off -fno-plt)
set_target_properties(torch_native PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
install(TARGETS torch_native LIBRARY DESTINATION torch)
