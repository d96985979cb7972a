#include "core/operand.h"

#include <cstring>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {
namespace {

// A tensor's size cannot be worked out if it overflows or a dim is negative. Of these, only unknown dims are allowed.
[[gnu::noinline]] void CheckUnsizedDims(const Operand& tensor) {
  if (!tensor.dims.HasUnknowns()) {
    Refuse({tensor.name, " has shape ", tensor.dims, ", whose size in ", tensor.elements < 0 ? "elements" : "bytes",
            " overflows int64"});
  }
  for (int64_t dim : tensor.dims) {
    if (dim < kUnknownDim && !tensor.dims.HasUnknownRank()) {
      Refuse({tensor.name, " has shape ", tensor.dims, ", but a dim must be at least 0, or -1 if unknown"});
    }
  }
}

// Checks the strides, and returns whether they say anything that the dims do not.
[[gnu::noinline]] bool StridesMatter(const Operand& tensor) {
  if (tensor.strides.rank() != tensor.rank() && !tensor.dims.HasUnknownRank()) {
    Refuse(
        {tensor.name, " has strides ", tensor.strides, ", but must have one for each dim of its shape ", tensor.dims});
  }
  if (tensor.elements <= 1) return false;
  bool matter = false;
  Uint128 extent = 1;
  for (int64_t axis = tensor.rank() - 1, inner = 1; axis >= 0; inner *= tensor.dims[axis--]) {
    if (tensor.dims[axis] == 1) continue;
    matter |= tensor.strides[axis] != inner;
    extent += Uint128{Magnitude(tensor.strides[axis])} * (tensor.dims[axis] - 1);
  }
  if (extent > static_cast<uint64_t>(INT64_MAX / std::max(tensor.width, 1))) {
    Refuse({tensor.name, " has shape ", tensor.dims, " and strides ", tensor.strides,
            ", whose extent in bytes overflows int64"});
  }
  return matter;
}

Shape CoordinatesOf(Dims dims, int64_t position) {
  Shape coordinates(dims);
  for (int64_t axis = dims.rank() - 1; axis >= 0; position /= dims[axis--]) coordinates[axis] = position % dims[axis];
  return coordinates;
}

}  // namespace

Operand Operand::Of(const View& view, const char* name) {
  if (view.rank() > kMaxRank) Refuse({name, " has rank ", view.rank(), ", above the limit of ", kMaxRank});
  const DataTypeInfo info = InfoOf(view.dtype);
  const int64_t elements = view.dims.Product();
  // A dtype with no width is for the op to refuse.
  const int64_t bytes = SizeProduct(elements, std::max(info.width, 1));
  Operand tensor{view, name, elements, std::max<int64_t>(bytes, 0), info.width, info.alignment};
  if (bytes < 0) CheckUnsizedDims(tensor);
  if (!tensor.dense() && !StridesMatter(tensor)) tensor.strides = {};
  return tensor;
}

int64_t Operand::IntegerAt(int64_t i) const {
  int64_t offset = i;
  if (!dense()) {
    offset = 0;
    for (int64_t axis = rank() - 1; axis >= 0; i /= dims[axis--]) offset += i % dims[axis] * strides[axis];
  }
  uint64_t bits = 0;
  std::memcpy(&bits, as<char>() + offset * width, width);
  const uint64_t sign = kSignedTypes.Has(dtype) ? uint64_t{1} << (8 * width - 1) : 0;
  return static_cast<int64_t>((bits ^ sign) - sign);
}

std::string Operand::DescribeAt(int64_t i) const {
  const Part value = dtype == DT_UINT64 ? Part(static_cast<uint64_t>(IntegerAt(i))) : Part(IntegerAt(i));
  return rank() == 0 ? Text({name, " = ", value}) : Text({name, CoordinatesOf(dims, i).dims(), " = ", value});
}

int64_t NormalizeAxis(int64_t axis, int64_t rank, const Operand& tensor) {
  if (rank == 0) Refuse({"axis = ", axis, " is given, but ", tensor.name, " has rank 0 and so no axes"});
  if (axis < -rank || axis >= rank) {
    Refuse({"axis = ", axis, " is outside [", -rank, ", ", rank - 1, "], the axes of ", tensor.name});
  }
  return axis < 0 ? axis + rank : axis;
}

}  // namespace aicpu::lib_impl
