# The recipe of `aicpu.load`: the folder as a module, op.so.

# Else two folders that define one inline variable would share it.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_op_folder(op)
add_library(module MODULE $<TARGET_OBJECTS:op_objects>)
target_link_libraries(module PRIVATE aicpu::cann)
target_link_options(module PRIVATE LINKER:--no-undefined)
set_target_properties(module PROPERTIES PREFIX "" OUTPUT_NAME op)
