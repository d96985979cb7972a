#include <algorithm>
#include <vector>

#include "ops/sparse_reshape/strategies.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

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

}  // namespace

int64_t ResolveShape(const Operand& shape, const Operand& new_shape, const Operand& resolved) {
  const int64_t size = ReadDims(shape, false).product;
  if (size < 0) Refuse({"shape = ", Dims(ValuesOf(shape)), " has a dense size that overflows int64"});
  const auto [product, open_at] = ReadDims(new_shape, true);
  const auto refuse = [&](std::initializer_list<Part> why) {
    Refuse({"new_shape = ", Dims(ValuesOf(new_shape)), Text(why)});
  };
  if (open_at >= 0 && product == 0) refuse({" has a -1 beside a 0, so the -1 cannot be inferred"});
  if (product < 0 && (open_at < 0 || size != 0)) refuse({" has a dense size that overflows int64"});
  if (open_at < 0 && product != size) refuse({" has a dense size of ", product, ", but that of shape is ", size});
  const int64_t inferred = open_at >= 0 ? size / product : 1;
  if (inferred * product != size) {
    refuse({" cannot be inferred: ", product, " does not divide ", size, ", the dense size of shape"});
  }

  const Indices wanted = IndicesOf(new_shape);
  for (int64_t i = 0, rank = new_shape.elements, step = resolved.step(); i < rank; ++i) {
    const int64_t dim = i == open_at ? inferred : wanted[i];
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

}  // namespace aicpu::lib_impl::sparse_reshape
