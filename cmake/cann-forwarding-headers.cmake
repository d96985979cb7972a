# CANN has many spellings of its headers. Those that only include others are written from the table below, into
# `forwarding_root`/aicpu/cann, and are installed beside the rest.

# _aicpu_forward(SPELLING... TO HEADER...). Spellings are relative to aicpu/cann, and headers to aicpu.
function(_aicpu_forward)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" TO)
  list(TRANSFORM arg_TO REPLACE "^.+$" "#include \"aicpu/\\0\"")
  list(JOIN arg_TO "\n" includes)
  foreach(spelling IN LISTS arg_UNPARSED_ARGUMENTS)
    file(CONFIGURE OUTPUT "${forwarding_root}/aicpu/cann/${spelling}" CONTENT "#pragma once\n\n@includes@\n" @ONLY)
  endforeach()
endfunction()

# Kernels
_aicpu_forward(cpu_tensor_shape.h cpu_tensor.h TO cann/cpu_types.h tensor.h)
_aicpu_forward(cpu_attr_value.h TO cann/cpu_types.h attr_value.h)
_aicpu_forward(cpu_context.h TO cann/cpu_types.h kernel.h)
_aicpu_forward(cpu_node_def.h TO cann/cpu_types.h node_def.h)
_aicpu_forward(cpu_kernel.h cpu_kernel_register.h TO cann/cpu_types.h registry.h)
_aicpu_forward(cpu_kernel_utils.h TO cann/cpu_types.h kernel_utils.h)
_aicpu_forward(node_def_builder.h TO cann/cpu_kernel.h kernel_utils.h status.h)
_aicpu_forward(status.h utils/status.h TO status.h)
_aicpu_forward(utils/log.h TO cann/log.h)
_aicpu_forward(bcast.h utils/bcast.h TO cann/cpu_context.h cann/lib_impl/broadcast.h)
_aicpu_forward(eigen_tensor.h utils/eigen_tensor.h TO cann/cpu_tensor.h cann/lib_impl/eigen_views.h cann/log.h)
set(helpers arithmetic.h constants.h eigen.h memory.h system.h tensor_checks.h text.h)
list(TRANSFORM helpers PREPEND cann/lib_impl/)
_aicpu_forward(kernel_util.h utils/kernel_util.h TO cann/cpu_context.h ${helpers} cann/log.h status.h)

# Protos and inference
_aicpu_forward(ge/ge_api_types.h graph/ge_error_codes.h graph/utils/type_utils.h TO cann/graph/types.h)
_aicpu_forward(graph/operator.h nn_norm.h TO cann/graph/operator_reg.h)
_aicpu_forward(register/op_def_registry.h register/op_impl_registry_base.h TO cann/register/op_impl_registry.h)
_aicpu_forward(op_common/log/log.h TO cann/log/log.h)
foreach(name continuous_vector infer_datatype_context infer_shape_context infer_shape_range_context kernel_context
    kernel_run_context shape storage_format storage_shape tensor)
  _aicpu_forward(runtime/${name}.h TO cann/exe_graph/runtime/${name}.h)
endforeach()
foreach(name infershape_broadcast_util infershape_elewise_util infershape_reduce_util util/const_util util/math_util
    util/opbase_export util/shape_util)
  _aicpu_forward(${name}.h op_host/${name}.h op_common/op_host/${name}.h TO cann/lib_impl/inference_helpers.h)
endforeach()

# Tests of inference
foreach(name infer_datatype infer_shape infer_shape_range tiling tiling_parse)
  _aicpu_forward(testing/op_${name}_context_builder.h testing/base/context_builder/op_${name}_context_builder.h
    TO cann/testing/context_builders.h)
endforeach()
