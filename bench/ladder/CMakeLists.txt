add_executable(aicpu_ladder calls.cc ladders.cc main.cc)
target_link_libraries(aicpu_ladder PRIVATE aicpu::aicpu)
target_compile_options(aicpu_ladder PRIVATE -O1)  # it only makes inputs, and so compiles sooner
