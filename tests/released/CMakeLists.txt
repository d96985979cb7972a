# frozen/ has copies of the headers whose layouts and vtables a binary for libaicpu.so.0 may have built in: those
# from before tensors had strides. Never update them.
add_executable(aicpu_old_binary old_binary.cc new_module.cc)
set_source_files_properties(old_binary.cc PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/frozen)
target_link_libraries(aicpu_old_binary PRIVATE aicpu::aicpu)
add_test(NAME released.OldBinariesKeepRunning COMMAND aicpu_old_binary)
