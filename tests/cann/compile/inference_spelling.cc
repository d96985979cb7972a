// Includes one header, with `private` left defined as some of CANN's headers leave it, and uses what it must make
// visible.
// NOLINTBEGIN
#ifdef HEADER
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define private public
#define protected public
#include HEADER
#endif

// A rule's own names. Each would be ambiguous below if the header declared it too.
namespace ge {}
namespace gert {}
using namespace ge;
using namespace gert;
extern int ops, Status, FAILED, Node, Attr, AttrValue, OpImplRegistry, IsUnknownRank, ToString, GetPrimaryFormat,
    kInputNum;
int OwnNames() {
  return ops + Status + FAILED + Node + Attr + AttrValue + OpImplRegistry + IsUnknownRank + ToString +
         GetPrimaryFormat + kInputNum;
}

#ifdef USE_VALUES
graphStatus Describe(DataType dtype, Format format) {
  std::cout << TypeUtils::DataTypeToSerialString(dtype) << AscendString(GetFormatName(format)).GetString();
  return HasC0Format(format) ? GRAPH_FAILED : GRAPH_SUCCESS;
}
#endif

#ifdef USE_SHAPE
Shape shape = {1, 2};
#endif

#ifdef USE_PROTO
namespace ge {
vector<string> Names(const Operator&);
REG_OP(Op).INPUT(else, TensorType(Nonsense)).ATTR(value, Tensor, Tensor()).OP_END_FACTORY_REG(Op)
}  // namespace ge
#endif

#ifdef USE_LOG
bool Log(const int* pointer) {
  std::ostringstream text;
  OP_LOGI("alone");
  OP_LOGD("who", "%" PRId64 " %s", shape[0], Ops::Base::ToString(shape).c_str());
  if (unlikely(pointer)) OP_LOGW(text.str(), "warning");
  OP_CHECK_IF(*pointer > 0, OP_LOGE(nullptr, "error"), return false);
  return true;
}
#endif

#ifdef USE_HELPERS
graphStatus Help(InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
  Ops::Base::SetUnknownShape(Ops::Base::CeilDiv(3, 2), shape);
  return Ops::Base::GetConstIntToShape(context, 0, shape) ? Ops::Base::InferShape4Reduce(context) : GRAPH_FAILED;
}
#endif

#ifdef USE_REGISTRY
struct Implied {
  Tensor tensor;
  Range<Shape> range;
  std::function<void(std::array<char, 1>, std::map<int, std::string>, std::set<int>, std::shared_ptr<int>)> callback;
  errno_t status = memcpy_s(&shape, std::numeric_limits<int>::max(), "", std::min(std::strlen(""), size_t{1}));
};
graphStatus Rule(InferShapeContext*);
graphStatus Rule(InferDataTypeContext*);
graphStatus Rule(InferShapeRangeContext*);
IMPL_OP_INFERSHAPE(Op).InferShape(Rule).InputsDataDependency({0, 1}).InferShapeRange(Rule);
IMPL_OP(Op).InferDataType(Rule).TilingInputsDataDependency({1});
#endif

#ifdef USE_BUILDERS
struct Faker : OpTilingContextBuilder {
  void Attr(bool value) { OpContextBuilderBase::AppendAttr(value); }
  ContextHolder<TilingContext> tiling;
  ContextHolder<TilingParseContext> parsing;
  OpTilingParseContextBuilder parser;
  std::vector<TensorV2> tensors;
};
#endif

#ifdef USE_EVERY_SPELLING
#include "base/context_builder/op_infer_datatype_context_builder.h"
#include "base/context_builder/op_infer_shape_context_builder.h"
#include "base/context_builder/op_infer_shape_range_context_builder.h"
#include "base/context_builder/op_tiling_context_builder.h"
#include "base/context_builder/op_tiling_parse_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "ge/ge_api_types.h"
#include "graph/ascend_string.h"
#include "graph/tensor.h"
#include "graph/types.h"
#include "graph/utils/type_utils.h"
#include "infershape_broadcast_util.h"
#include "infershape_elewise_util.h"
#include "infershape_reduce_util.h"
#include "log/log.h"
#include "nn_norm.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/util/const_util.h"
#include "op_common/op_host/util/math_util.h"
#include "op_common/op_host/util/opbase_export.h"
#include "op_common/op_host/util/shape_util.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/infershape_elewise_util.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/util/const_util.h"
#include "op_host/util/math_util.h"
#include "op_host/util/opbase_export.h"
#include "op_host/util/shape_util.h"
#include "op_infer_datatype_context_builder.h"
#include "op_infer_shape_context_builder.h"
#include "op_infer_shape_range_context_builder.h"
#include "op_tiling_context_builder.h"
#include "op_tiling_parse_context_builder.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "runtime/continuous_vector.h"
#include "runtime/infer_datatype_context.h"
#include "runtime/infer_shape_context.h"
#include "runtime/infer_shape_range_context.h"
#include "runtime/kernel_context.h"
#include "runtime/kernel_run_context.h"
#include "runtime/storage_format.h"
#include "runtime/storage_shape.h"
#include "runtime/tensor.h"
#include "util/const_util.h"
#include "util/math_util.h"
#include "util/opbase_export.h"
#include "util/shape_util.h"
#endif
// NOLINTEND
