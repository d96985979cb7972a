#include "scatter_elements.h"

#include <algorithm>
#include <cstring>

#include "aicpu/errors.h"
#include "aicpu/ops.h"
#include "aicpu/run_op.h"
#include "aicpu/status.h"
#include "lent.h"
#include "scatter_strings.h"

namespace aicpu::onnxruntime {
namespace {

[[noreturn]] void Refuse(const std::string& cause, OrtErrorCode code = ORT_INVALID_ARGUMENT) {
  throw Ort::Exception("ScatterElements: " + cause, code);
}

DataType DataTypeOf(ONNXTensorElementDataType type) {
  switch (type) {  // clang-format off
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:    return DT_FLOAT;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE:   return DT_DOUBLE;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16:  return DT_FLOAT16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16: return DT_BFLOAT16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8:     return DT_INT8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16:    return DT_INT16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32:    return DT_INT32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:    return DT_INT64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8:    return DT_UINT8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16:   return DT_UINT16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT32:   return DT_UINT32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT64:   return DT_UINT64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL:     return DT_BOOL;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING:   return DT_STRING;
    default: Refuse("ONNX's element type " + std::to_string(type) + " is not supported", ORT_NOT_IMPLEMENTED);
  }  // clang-format on
}

InputTensor TensorOf(Ort::ConstValue value) {
  const Ort::TensorTypeAndShapeInfo info = value.GetTensorTypeAndShapeInfo();
  const DataType dtype = DataTypeOf(info.GetElementType());
  return {dtype, dtype != DT_STRING ? value.GetTensorRawData() : nullptr, info.GetShape()};
}

size_t BytesOf(const InputTensor& tensor) { return CountOf(tensor.dims) * GetSizeByDataType(tensor.dtype); }

// The library needs aligned elements, but a feed, or a tensor in a file of external data, may begin at any byte.
bool IsAligned(const void* data, DataType dtype) {
  return dtype == DT_STRING || reinterpret_cast<uintptr_t>(data) % GetSizeByDataType(dtype) == 0;
}

// Memory that is aligned for any of the runtime's dtypes.
using Buffer = std::pmr::vector<uint64_t>;
void* Resize(Buffer& buffer, size_t bytes) {
  buffer.resize(bytes / sizeof(uint64_t) + 1);
  return buffer.data();
}

// The runtime takes any rank, and the library 32. A tensor past that is empty, or has dims of 1, which can go.
void LowerRank(std::vector<InputTensor>& inputs, int64_t& axis) {
  constexpr int64_t kMaxRank = 32;
  const auto rank = static_cast<int64_t>(inputs[0].dims.size());
  const auto has_rank = [&](const InputTensor& input) { return input.dims.size() == inputs[0].dims.size(); };
  if (rank <= kMaxRank || axis < -rank || axis >= rank || !std::all_of(inputs.begin(), inputs.end(), has_rank)) return;
  if (CountOf(inputs[1].dims) == 0) {
    for (InputTensor& input : inputs) input.dims = {CountOf(input.dims)};
    axis = 0;
    return;
  }
  if (axis < 0) axis += rank;
  for (int64_t dim = rank - 1; dim >= 0; --dim) {
    const auto is_unit = [&](const InputTensor& input) { return input.dims[dim] == 1; };
    if (dim == axis || !std::all_of(inputs.begin(), inputs.end(), is_unit)) continue;
    for (InputTensor& input : inputs) input.dims.erase(input.dims.begin() + dim);
    if (dim < axis) --axis;
  }
}

}  // namespace

ScatterElements::ScatterElements(Ort::ConstKernelInfo info) : axis_(info.GetAttribute<int64_t>("axis")) {
  OrtAllocator* arena = nullptr;
  Ort::ThrowOnError(Ort::GetApi().KernelInfoGetAllocator(info, OrtMemTypeDefault, &arena));
  arena_ = Ort::Allocator(arena);

  constexpr int kFirstOpsetWithReductions = 16;
  if (info.GetOperatorSinceVersion() < kFirstOpsetWithReductions) return;
  reduction_ = info.GetAttribute<std::string>("reduction");
  constexpr std::string_view kReductions[] = {"none", "add", "mul", "min", "max"};
  if (std::find(std::begin(kReductions), std::end(kReductions), reduction_) == std::end(kReductions)) {
    Refuse("ONNX has no reduction \"" + reduction_ + R"("; it must be "none", "add", "mul", "min" or "max")");
  }
}

void ScatterElements::Compute(Ort::KernelContext context) const {
  std::vector<InputTensor> inputs = {TensorOf(context.GetInput(0)), TensorOf(context.GetInput(1)),
                                     TensorOf(context.GetInput(2))};
  Ort::UnownedValue y = context.GetOutput(0, inputs[0].dims);
  for (InputTensor& input : inputs) {
    if (input.dims.empty()) input.dims = {1};  // as the library counts it, so that inputs which pass have one rank
  }
  int64_t axis = axis_;
  LowerRank(inputs, axis);

  Lent lent(context, arena_, threads_seen_);
  std::pmr::vector<Buffer> copies(lent.options().scratch_memory);
  for (InputTensor& input : inputs) {
    if (IsAligned(input.data, input.dtype)) continue;
    input.data = std::memcpy(Resize(copies.emplace_back(), BytesOf(input)), input.data, BytesOf(input));
  }
  const auto run = [&](void* output, const std::string& reduction) {
    const uint32_t status =
        RunOpWith(lent.options(), ops::kScatterElements, inputs, {{inputs[0].dtype, output, inputs[0].dims}},
                  {{ops::kAxis, axis}, {ops::kReduction, reduction}});
    if (status == KERNEL_STATUS_OK) return;
    throw Ort::Exception(LastErrorMessage(), status == KERNEL_STATUS_PARAM_INVALID ? ORT_INVALID_ARGUMENT : ORT_FAIL);
  };
  if (inputs[0].dtype != DT_STRING) {
    void* output = y.GetTensorMutableRawData();
    void* aligned = IsAligned(output, inputs[0].dtype) ? output : Resize(copies.emplace_back(), BytesOf(inputs[0]));
    run(aligned, reduction_);
    if (aligned != output) std::memcpy(output, aligned, BytesOf(inputs[0]));
    return;
  }

  // The library has no strings. It checks the call by scattering bytes in their place.
  if (reduction_ != "none" && reduction_ != "add" && CountOf(inputs[1].dims) > 0) {
    Refuse("strings have no reduction " + reduction_, ORT_NOT_IMPLEMENTED);  // as in the runtime, only if it is used
  }
  const uint8_t byte = 0;
  for (InputTensor* input : {&inputs[0], &inputs[2]})
    *input = {&byte, input->dims, std::vector<int64_t>(input->dims.size())};
  run(std::vector<uint8_t>(CountOf(inputs[0].dims)).data(), "none");
  ScatterStrings({context.GetInput(0), inputs[0].dims}, inputs[1], {context.GetInput(2), inputs[2].dims}, axis,
                 /*append=*/reduction_ == "add", y);
}

}  // namespace aicpu::onnxruntime
