# A program of its own, as it replaces a built-in op's rule.
add_executable(cann_inference_test contexts_test.cc helpers_test.cc infer_op_test.cc values_test.cc)
compile_as_one_file(cann_inference_test)
target_link_libraries(cann_inference_test PRIVATE aicpu::cann_testing GTest::gtest_main)
gtest_discover_tests(cann_inference_test TEST_PREFIX cann.inference. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 300)
