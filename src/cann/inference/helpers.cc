#include "aicpu/cann/lib_impl/inference_helpers.h"

#include <optional>

namespace {

using gert::Shape;

size_t StoredRank(const Shape& shape) { return std::min(shape.GetDimNum(), Shape::kMaxDimNum); }

template <typename T>
bool ReadAs(const gert::Tensor& tensor, int64_t count, int64_t* values) {
  std::copy_n(tensor.GetData<T>(), count, values);
  return true;
}

// Counting from the end. A shape has 1 before its first dim.
int64_t DimFromEnd(const Shape& shape, size_t back) {
  return back < StoredRank(shape) ? shape[StoredRank(shape) - 1 - back] : 1;
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  Shape result;
  for (size_t back = std::max(StoredRank(a), StoredRank(b)); back-- > 0;) {
    const int64_t x = DimFromEnd(a, back);
    const int64_t y = DimFromEnd(b, back);
    const auto yields = [](int64_t dim, int64_t other) { return dim == 1 || (dim == ge::UNKNOWN_DIM && other != 1); };
    if (x != y && !yields(x, y) && !yields(y, x)) return std::nullopt;
    result.AppendDim(yields(x, y) ? y : x);
  }
  return result;
}

}  // namespace

namespace aicpu::lib_impl {

bool ReadIntegers(const gert::Tensor* tensor, int64_t count, int64_t* values) {
  if (tensor == nullptr || tensor->GetAddr() == nullptr) return false;
  switch (tensor->GetDataType()) {  // clang-format off
    case ge::DT_INT32:  return ReadAs<int32_t>(*tensor, count, values);
    case ge::DT_UINT32: return ReadAs<uint32_t>(*tensor, count, values);
    case ge::DT_INT64:  return ReadAs<int64_t>(*tensor, count, values);
    case ge::DT_UINT64: return ReadAs<uint64_t>(*tensor, count, values);
    default:            return false;
  }  // clang-format on
}

bool ReadDims(const gert::Tensor* tensor, Shape& shape) {
  if (tensor == nullptr) return false;
  const auto rank = static_cast<size_t>(tensor->GetShapeSize());
  if (rank > Shape::kMaxDimNum || !ReadIntegers(tensor, rank, &shape[0])) return false;
  shape.SetDimNum(rank);
  return true;
}

ge::graphStatus Reduce(const Shape* x, const std::vector<int64_t>& axes, bool keep_dims, Shape* out) {
  OP_CHECK_IF(x == nullptr || out == nullptr, OP_LOGE("a shape to reduce is null"), return ge::GRAPH_FAILED);
  if (Ops::Base::IsUnknownRank(*x)) {
    *out = *x;
    return ge::GRAPH_SUCCESS;
  }
  const int64_t bound = std::max<int64_t>(StoredRank(*x), 1);  // a scalar has an axis to name
  bool reduced[Shape::kMaxDimNum] = {};
  for (int64_t axis : axes) {
    OP_CHECK_IF(axis < -bound || axis >= bound,
                OP_LOGE(nullptr, "the shape %s has no axis %ld", Ops::Base::ToString(*x), axis),
                return ge::GRAPH_FAILED);
    reduced[axis < 0 ? axis + bound : axis] = true;
  }
  Shape result;
  for (size_t axis = 0; axis < StoredRank(*x); ++axis) {
    if (!reduced[axis] || keep_dims) result.AppendDim(reduced[axis] ? 1 : (*x)[axis]);
  }
  *out = result;
  return ge::GRAPH_SUCCESS;
}

}  // namespace aicpu::lib_impl

namespace Ops::Base {

std::string ToString(const Shape& shape) {
  std::string list;
  for (size_t axis = 0; axis < StoredRank(shape); ++axis) list += (axis > 0 ? ", " : "") + std::to_string(shape[axis]);
  return '[' + list + ']';
}

bool IsUnknownShape(const Shape& shape) { return std::count(&shape[0], &shape[0] + StoredRank(shape), -1) > 0; }

void SetUnknownShape(int64_t rank, Shape& shape) {
  shape.SetDimNum(std::max<int64_t>(rank, 0));
  std::fill_n(&shape[0], StoredRank(shape), ge::UNKNOWN_DIM);
}

bool BroadcastShape(const std::vector<const Shape*>& shapes, Shape* out) {
  if (out == nullptr || shapes.empty() || std::count(shapes.begin(), shapes.end(), nullptr) > 0) return false;
  if (std::any_of(shapes.begin(), shapes.end(), [](const Shape* shape) { return IsUnknownRank(*shape); })) {
    SetUnknownRank(*out);
    return true;
  }
  std::optional<Shape> result = Shape();
  for (const Shape* shape : shapes) {
    if (result) result = Broadcast(*result, *shape);
  }
  *out = result.value_or(*shapes.front());
  return result.has_value();
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context);
  OP_CHECK_IF(count == 0, OP_LOGE(context, "there are no inputs to broadcast"), return ge::GRAPH_FAILED);
  std::vector<const Shape*> shapes;
  for (size_t i = 0; i < count; ++i) {
    shapes.push_back(context->GetInputShape(i));
    OP_CHECK_IF(shapes.back() == nullptr, OP_LOGE(context, "input %zu is missing", i), return ge::GRAPH_FAILED);
  }
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
  if (BroadcastShape(shapes, context->GetOutputShape(0))) return ge::GRAPH_SUCCESS;

  std::string list;
  for (const Shape* shape : shapes) list += (list.empty() ? "" : " and ") + ToString(*shape);
  OP_LOGE(context, "the shapes %s do not broadcast", list);
  return ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context);
  const Shape* x = context->GetInputShape(0);
  const gert::Tensor* axes = context->GetInputTensor(1);
  const bool* keep_dims = context->GetAttrs()->GetBool(0);
  Shape* out = context->GetOutputShape(0);
  OP_CHECK_IF(x == nullptr || axes == nullptr || keep_dims == nullptr || out == nullptr,
              OP_LOGE(context, "a reduction needs two inputs, an attribute and an output"), return ge::GRAPH_FAILED);

  const int64_t count = axes->GetShapeSize();
  if (count != 0 && (count < 0 || axes->GetAddr() == nullptr)) {
    SetUnknownShape(x->GetDimNum(), *out);
    if (!*keep_dims || IsUnknownRank(*x)) SetUnknownRank(*out);
    return ge::GRAPH_SUCCESS;
  }
  std::vector<int64_t> values(count);
  OP_CHECK_IF(count > 0 && !aicpu::lib_impl::ReadIntegers(axes, count, values.data()),
              OP_LOGE(context, "the axes are %s, but must be integers of 32 or 64 bits", ToString(axes->GetDataType())),
              return ge::GRAPH_FAILED);
  return aicpu::lib_impl::Reduce(x, values, *keep_dims, out);
}

}  // namespace Ops::Base
