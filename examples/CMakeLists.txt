# cann_kernel is a project of its own, which builds against the installed package.
add_executable(aicpu_demo demo.cc)
target_link_libraries(aicpu_demo PRIVATE aicpu::aicpu)
