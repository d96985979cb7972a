// One call of a kernel, with all that it takes to make it again in another process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/node_def.h"
#include "aicpu/schema.h"

namespace aicpu_check {

using Dims = std::vector<int64_t>;
using Schema = aicpu::OperatorSchema;

// A call whose tensors take more bytes than this is not recorded, and tiling stops short of it.
inline constexpr int64_t kMaxCallBytes = int64_t{128} << 20;

inline const Dims kUnknownRank = {-2};

struct Spec {
  aicpu::DataType dtype = aicpu::DT_UNDEFINED;
  Dims dims;

  // elements() and bytes() are -1 if a factor is unknown, or if the product overflows.
  int64_t elements() const;
  int64_t bytes() const;
  int width() const { return aicpu::GetSizeByDataType(dtype); }
  // Whether `actual` agrees with these dims, of which some or the rank may be unknown.
  bool AdmitsDims(const Dims& actual) const;
  bool AdmitsDtype(aicpu::DataType actual) const { return dtype == aicpu::DT_UNDEFINED || dtype == actual; }
  bool operator==(const Spec& other) const { return dtype == other.dtype && dims == other.dims; }
};

// The memory of all the tensors that begin at one address. Tiling does not enlarge `bytes`: the buffer then stands for
// `copies` of the first `block` bytes, followed by `copies` of the next block, and so on.
struct Buffer {
  std::string bytes;
  int64_t block = 0;
  int64_t copies = 1;
  bool size_is_known = true;
  bool holds_input = false;  // also true of an output that the proto names as an input, and so updates in place
  bool overlaps = false;     // another buffer begins inside this one, so the test overstated its size

  int64_t size() const { return static_cast<int64_t>(bytes.size()) * copies; }
  void CopyTo(char* place) const;
};

// An input or an output.
struct Operand {
  std::string name;
  bool is_output = false;
  Spec spec;        // as the test declared it
  Spec final_spec;  // as the kernel left it
  aicpu::Format format = aicpu::FORMAT_NCHW;
  bool unknown_rank = false;
  uint64_t data_size = 0;
  int buffer = -1;              // an index into Call::buffers, or -1 for null data
  bool may_be_written = false;  // true of outputs, and of inputs that replays let the kernel write

  bool is_empty() const { return buffer < 0 || data_size == 0 || spec.elements() == 0; }
  bool size_matches_shape() const { return !is_empty() && static_cast<int64_t>(data_size) == spec.bytes(); }
  bool is_integer() const;
  // Whether the tensor looks like a list of axes or a shape, and not like data.
  bool is_short_list() const { return is_integer() && spec.dims.size() <= 1 && spec.elements() <= 8; }
};

struct Call {
  std::string op;
  std::vector<Operand> operands;  // the inputs, and then the outputs
  std::vector<Buffer> buffers;
  std::vector<aicpu::Attribute> attrs;
  int cpus = 1;             // what GetCPUNum gave in the test
  uint32_t status = 0;      // what the kernel returned in the test
  std::string changes;      // how the checker made this call from a test's, in words; empty for a test's own
  bool is_variant = false;  // see checks/variant.h

  int size() const { return static_cast<int>(operands.size()); }
  int input_count() const;
  template <typename Predicate>
  bool AnyOperand(const Predicate& holds) const {
    return std::any_of(operands.begin(), operands.end(), holds);
  }
  template <typename Predicate>
  bool AnyInput(const Predicate& holds) const {
    return std::any_of(operands.begin(), operands.begin() + input_count(), holds);
  }
  // Such as "output 0 (y)".
  std::string Label(int operand) const;
  // Such as "y", or the label if the tensor has no name.
  std::string Name(int operand) const {
    return operands[operand].name.empty() ? Label(operand) : operands[operand].name;
  }
  // How many bytes of its buffer the operand's final shape covers.
  int64_t BytesOf(int operand) const;
  bool MayBeWritten(int buffer) const;
  // The port of the op's proto that the operand is for. Null if there is no proto, or no port is left for it.
  const Schema::Port* PortOf(int operand) const;

  // `addresses` says where each buffer lies.
  std::shared_ptr<aicpu::NodeDef> MakeNode(const std::vector<char*>& addresses) const;

  // Save and Load throw std::ios::failure.
  void Save(const std::string& path);
  static Call Load(const std::string& path);
};

}  // namespace aicpu_check
