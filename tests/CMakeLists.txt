find_package(GTest REQUIRED)

add_subdirectory(runtime)
add_subdirectory(ops)
add_subdirectory(cann)
add_subdirectory(docs)
add_subdirectory(install)
