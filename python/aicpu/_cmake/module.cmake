# The recipe of `aicpu.load`: the folder as a module, op.so.

# With default visibility, two loaded folders that define an inline variable of one name would share it.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_op_folder(op)
add_library(op.so MODULE $<TARGET_OBJECTS:op_objects>)
target_link_libraries(op.so PRIVATE aicpu::cann)
target_link_options(op.so PRIVATE LINKER:--no-undefined)
set_target_properties(op.so PROPERTIES PREFIX "" SUFFIX "")
