add_executable(aicpu_ladder calls.cc ladders.cc main.cc)
target_link_libraries(aicpu_ladder PRIVATE aicpu::aicpu)
set_target_properties(aicpu_ladder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)  # beside the other benchmarks
target_compile_options(aicpu_ladder PRIVATE -O1)  # it only makes inputs, and so compiles sooner
