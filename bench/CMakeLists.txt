find_package(benchmark REQUIRED)

add_library(aicpu_workloads STATIC workloads.cc)
target_link_libraries(aicpu_workloads PUBLIC aicpu::aicpu)
target_compile_options(aicpu_workloads PRIVATE -ffp-contract=off)  # the plain loops must give the library's bits

add_executable(aicpu_bench main.cc floor.cc)
target_link_libraries(aicpu_bench PRIVATE aicpu_workloads benchmark::benchmark)

add_executable(aicpu_instructions instructions.cc)
target_link_libraries(aicpu_instructions PRIVATE aicpu_workloads)
