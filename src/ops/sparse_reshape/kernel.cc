// SparseReshape(indices [nnz, r], shape [r], new_shape [s]) -> y_indices [nnz, s], y_shape [s]
#include <vector>

#include "aicpu/ops.h"
#include "ops/sparse_reshape/strategies.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

enum Input { kIndices, kShape, kNewShape };
enum Output { kNewIndices, kResolvedShape };

void Check(Call& call) {
  const Operand& indices = call.input(kIndices);
  const Operand& shape = call.input(kShape);
  const Operand& new_shape = call.input(kNewShape);
  for (Input input : {kIndices, kShape, kNewShape}) {
    call.input(input).RequireRank(input == kIndices ? 2 : 1);
  }
  if (!MayEqual(indices.Dim(1), shape.Dim(0))) {
    Refuse({"indices has shape ", indices.dims, ", but must have ", shape.Dim(0),
            " columns, one for each entry of shape"});
  }
  call.SetOutputShape(kNewIndices, Shape{indices.Dim(0), new_shape.Dim(0)}.dims());
  call.SetOutputShape(kResolvedShape, Shape{new_shape.Dim(0)}.dims());
}

// A summary of the dims that a tensor lists. The open dim is the one that is given as -1.
struct ListedDims {
  int64_t product = 1;   // of all but the open dim; -1 if it overflows
  int64_t open_at = -1;  // the position of the open dim, or -1 if there is none
};

[[gnu::always_inline]] inline ListedDims ReadDims(const Operand& list, bool may_be_open) {
  ListedDims dims;
  for (int64_t i = 0; i < list.elements; ++i) {
    const int64_t dim = list.IndexAt(i);
    if (dim >= 0) {
      dims.product = SizeProduct(dims.product, dim);
    } else if (dim != -1 || !may_be_open) {
      Refuse({list.DescribeAt(i), ", but a dim must be at least 0", may_be_open ? ", or -1 to infer it" : ""});
    } else if (dims.open_at >= 0) {
      Refuse({list.DescribeAt(i), ", but ", list.DescribeAt(dims.open_at), " too, and only one dim can be inferred"});
    } else {
      dims.open_at = i;
    }
  }
  return dims;
}

// The first values of a list, for a message. They are more than it shows, so it marks a longer list as cut.
std::vector<int64_t> ValuesOf(const Operand& list) {
  std::vector<int64_t> values(std::min(list.elements, kKiB));
  for (int64_t i = 0; i < static_cast<int64_t>(values.size()); ++i) values[i] = list.IndexAt(i);
  return values;
}

// For a new shape that is not plainly of the same dense size as the old. Returns only if both sizes are 0.
[[gnu::cold]] void RequireEmpty(const Operand& new_shape, ListedDims dims, int64_t size) {
  const auto [product, open_at] = dims;
  const auto refuse = [&](std::initializer_list<Part> why) {
    Refuse({"new_shape = ", Dims(ValuesOf(new_shape)), Text(why)});
  };
  if (open_at >= 0 && product == 0) refuse({" has a -1 beside a 0, so the -1 cannot be inferred"});
  if (product < 0 && (open_at < 0 || size != 0)) refuse({" has a dense size that overflows int64"});
  if (size == 0 && (product == 0 || open_at >= 0)) return;
  if (open_at < 0) refuse({" has a dense size of ", product, ", but that of shape is ", size});
  refuse({" cannot be inferred: ", product, " does not divide ", size, ", the dense size of shape"});
}

// Checks the two shapes against each other, writes the new one with its -1 inferred, and returns the dense size.
[[gnu::always_inline]] inline int64_t ResolveShape(const Operand& shape, const Operand& new_shape,
                                                   const Operand& resolved) {
  const int64_t size = ReadDims(shape, /*may_be_open=*/false).product;
  if (size < 0) Refuse({"shape = ", Dims(ValuesOf(shape)), " has a dense size that overflows int64"});
  const ListedDims dims = ReadDims(new_shape, /*may_be_open=*/true);
  const int64_t inferred = dims.open_at < 0 ? 1 : dims.product > 0 ? size / dims.product : 0;
  if (dims.product <= 0 || inferred * dims.product != size) RequireEmpty(new_shape, dims, size);

  for (int64_t i = 0, rank = new_shape.elements, step = resolved.step(); i < rank; ++i) {
    const int64_t dim = i == dims.open_at ? inferred : new_shape.IndexAt(i);
    if (resolved.dtype == DT_INT64) {
      resolved.as<int64_t>()[i * step] = dim;
    } else if (dim <= INT32_MAX) {
      resolved.as<int32_t>()[i * step] = static_cast<int32_t>(dim);
    } else {
      Refuse({"y_shape[", i, "] = ", dim, " does not fit in int32, the dtype of shape"});
    }
  }
  return size;
}

void Run(Call& call) {
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  const int64_t dense_size = ResolveShape(from, call.input(kNewShape), to);
  const Problem problem{call.input(kIndices), from, call.output(kNewIndices), to, dense_size};
  if (problem.size() == 0 || Strategies::Run(call, problem)) return;
  Plain::Run(problem);  // which names the first bad row
  Refuse({"indices changed during the call"});
}

constexpr Port kInputs[] = {{"indices", kIndexTypes}, {"shape", kIndexTypes}, {"new_shape", kIndexTypes}};
constexpr Port kOutputs[] = {{"y_indices", Port::Like{kIndices}}, {"y_shape", Port::Like{kShape}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kSparseReshape, kInputs, kOutputs}, Check, nullptr, Run, NoScratch};

}  // namespace aicpu::lib_impl::sparse_reshape
