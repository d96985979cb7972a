// One call of a kernel, with all that it takes to make it again in another process.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/lib_impl/op_schema.h"
#include "aicpu/node_def.h"

namespace aicpu_check {

using Dims = std::vector<int64_t>;

// No call is recorded, or tiled, whose tensors would take more.
inline constexpr int64_t kMostBytes = int64_t{128} << 20;

struct Spec {
  aicpu::DataType dtype = aicpu::DT_UNDEFINED;
  Dims dims;

  // These two are -1 if a dim or the width is unknown, or the product overflows.
  int64_t elements() const;
  int64_t bytes() const;
  int width() const { return aicpu::GetSizeByDataType(dtype); }
  bool operator==(const Spec& other) const { return dtype == other.dtype && dims == other.dims; }
};

// The memory of all the tensors that begin at one address. It holds each `block` of `bytes` for `copies` times in turn.
struct Buffer {
  std::string bytes;
  int64_t block = 0;
  int64_t copies = 1;
  bool bounded = true;    // false if nothing says where it ends
  bool is_read = false;   // it holds an input, or an output that stands for one
  bool overlaps = false;  // it seems to run into another, so its size is a lie

  int64_t size() const { return static_cast<int64_t>(bytes.size()) * copies; }
  void CopyTo(char* place) const;
};

struct Operand {
  std::string name;
  bool is_output = false;
  Spec spec;        // as the test declared it
  Spec final_spec;  // as the kernel left it
  aicpu::Format format = aicpu::FORMAT_NCHW;
  bool unknown_rank = false;
  uint64_t data_size = 0;
  int buffer = -1;       // for null data
  bool written = false;  // an output, or an input that replays let the kernel write

  bool is_empty() const { return buffer < 0 || data_size == 0 || spec.elements() == 0; }
  bool is_consistent() const { return !is_empty() && static_cast<int64_t>(data_size) == spec.bytes(); }
  bool is_integer() const;
  // Like a list of axes or a shape.
  bool is_short_list() const { return is_integer() && spec.dims.size() <= 1 && spec.elements() <= 8; }
};

// Whatever its kind, the value lies in one of the three lists. A scalar is a list of one, and a dtype is an int.
struct Attr {
  std::string name;
  aicpu::lib_impl::AttrKind kind = aicpu::lib_impl::AttrKind::kEmpty;
  std::vector<Dims> ints;  // one row, unless it is a list of lists or of shapes
  std::vector<float> floats;
  std::vector<std::string> strings;
};

// A tensor's value is left out.
Attr AttrOf(const std::string& name, const aicpu::AttrValue& value);

struct Call {
  std::string op;
  std::vector<Operand> operands;  // the inputs, and then the outputs
  std::vector<Buffer> buffers;
  std::vector<Attr> attrs;
  int cpus = 1;
  uint32_t status = 0;
  std::string tiling;  // how it was made from a test's call, in words

  int size() const { return static_cast<int>(operands.size()); }
  int input_count() const;
  // Such as "output 0 (y)".
  std::string Label(int operand) const;
  // The bytes that the operand's final shape covers in its buffer.
  int64_t BytesOf(int operand) const;
  bool IsWritten(int buffer) const;

  std::shared_ptr<aicpu::NodeDef> MakeNode(const std::vector<char*>& addresses) const;

  // Both throw std::ios::failure.
  void Save(const std::string& path);
  static Call Load(const std::string& path);
};

}  // namespace aicpu_check
