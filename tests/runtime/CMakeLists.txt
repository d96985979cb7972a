add_library(aicpu_sample_calls STATIC sample_calls.cc)
target_link_libraries(aicpu_sample_calls PUBLIC aicpu::aicpu)
set_target_properties(aicpu_sample_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The shared library hides CpuQuota, so the test has its own copy.
file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
add_executable(aicpu_runtime_test ${sources} ${PROJECT_SOURCE_DIR}/src/platform/cpu_quota.cc)
target_include_directories(aicpu_runtime_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(aicpu_runtime_test PRIVATE aicpu_sample_calls GTest::gtest_main)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  target_compile_definitions(aicpu_runtime_test PRIVATE AICPU_TEST_EMULATED)
endif()
compile_as_one_file(aicpu_runtime_test)
gtest_discover_tests(aicpu_runtime_test TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 300)

add_executable(aicpu_static_lifetime static_lifetime.cc)
target_link_libraries(aicpu_static_lifetime PRIVATE aicpu_sample_calls)
add_test(NAME runtime.OpsRunInStaticConstructorsAndDestructors COMMAND aicpu_static_lifetime)

add_library(aicpu_plugin MODULE plugin.cc)
target_link_libraries(aicpu_plugin PRIVATE aicpu_sample_calls)
add_executable(aicpu_plugin_host plugin_host.cc)
target_link_libraries(aicpu_plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME runtime.PluginLoadsAndUnloadsInALoop COMMAND aicpu_plugin_host $<TARGET_FILE:aicpu_plugin>)
