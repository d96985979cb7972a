// The C functions that run an op, infer its outputs and bound its scratch. Each wraps an OpCall.
#include <algorithm>
#include <memory_resource>

#include "aicpu/status.h"
#include "boundary.h"
#include "convert.h"
#include "host.h"

namespace aicpu::c {
namespace {

static_assert(AICPU_STATUS_OK == KERNEL_STATUS_OK && AICPU_STATUS_PARAM_INVALID == KERNEL_STATUS_PARAM_INVALID &&
              AICPU_STATUS_INNER_ERROR == KERNEL_STATUS_INNER_ERROR);
static_assert(AICPU_ERROR_OTHER == static_cast<int>(ErrorKind::kOther));

// Allocates from the stack until kBytes are used, and then from the heap. So a built-in op's call allocates nothing.
template <size_t kBytes>
class StackFirst : public std::pmr::monotonic_buffer_resource {
 public:
  StackFirst() : monotonic_buffer_resource(room_, kBytes, std::pmr::new_delete_resource()) {}

 private:
  alignas(std::max_align_t) char room_[kBytes];
};

enum class Ranks { kKnown, kMayBeUnknown };

// A call's arguments, checked and in the library's form.
class Arguments {
 public:
  Arguments(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs, size_t output_count,
            const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host, Ranks ranks = Ranks::kKnown)
      : host_(op, host) {
    const auto view_of = [ranks](const DLTensor& tensor) {
      if (tensor.ndim == -1 && ranks == Ranks::kKnown) {
        throw Refusal{"has an ndim of -1, but only AicpuInferOp takes an unknown rank"};
      }
      return ViewOf(tensor);
    };
    Convert("inputs", inputs, input_count, inputs_, view_of);
    Convert("outputs", outputs, output_count, outputs_, view_of);
    Convert("attrs", attrs, attr_count, attrs_, AttributeOf);
    call_ = {op, inputs_, outputs_, attrs_, host_.options()};
  }

  const OpCall& call() const { return call_; }

 private:
  // What a message puts between "attrs[2]" and the cause.
  static std::string Label(const DLTensor& /*tensor*/) { return " "; }
  static std::string Label(const AicpuAttr& attr) {
    constexpr size_t kLongest = 100;  // so that a long name cannot crowd the cause out
    return attr.name != nullptr ? " (" + std::string(attr.name).substr(0, kLongest) + ") " : " ";
  }

  template <typename From, typename To, typename Function>
  static void Convert(const char* name, const From* items, size_t count, To& to, const Function& convert) {
    RequireArray(name, items, count);
    to.reserve(count);
    try {
      for (size_t i = 0; i < count; ++i) to.push_back(convert(items[i]));
    } catch (const Refusal& refusal) {
      throw Refusal{name + ("[" + std::to_string(to.size()) + "]") + Label(items[to.size()]) + refusal.cause};
    }
  }

  StackFirst<1024> memory_;
  std::pmr::vector<TensorView> inputs_{&memory_};
  std::pmr::vector<TensorView> outputs_{&memory_};
  std::pmr::vector<Attribute> attrs_{&memory_};
  LentHost host_;
  OpCall call_;
};

// Collects the outputs' dtypes and dims, so that the caller's array is written only once all of them are known to fit.
class Specs {
 public:
  SpecSink sink() {
    return [this](DataType dtype, Span<int64_t> dims) { Add(dtype, dims); };
  }

  void CopyTo(AicpuSpec* outputs, size_t count) const {
    if (count != specs_.size()) {
      throw Refusal{"needs " + std::to_string(specs_.size()) + (specs_.size() == 1 ? " output" : " outputs") +
                    ", but output_count is " + std::to_string(count)};
    }
    if (!fault_.empty()) throw Refusal{fault_};
    std::copy(specs_.begin(), specs_.end(), outputs);
  }

 private:
  void Add(DataType dtype, Span<int64_t> dims) {
    AicpuSpec& spec = specs_.emplace_back();
    const std::optional<DLDataType> named = ToDlpack(dtype);
    if (!named || dims.size() > std::size(spec.shape)) {
      fault_ = "outputs[" + std::to_string(specs_.size() - 1) + "] has " +
               (named ? "rank " + std::to_string(dims.size()) + ", but an AicpuSpec holds 32 dims"
                      : "DataType " + std::to_string(dtype) + ", which is undefined or is not one of DLPack's");
      return;
    }
    const bool is_ranked = dims.size() != 1 || dims[0] != -2;
    spec = {*named, is_ranked ? static_cast<int32_t>(dims.size()) : -1, {}};
    if (is_ranked) std::copy(dims.begin(), dims.end(), spec.shape);
  }

  StackFirst<3 * sizeof(AicpuSpec)> memory_;  // a vector that grows to two has taken room for three
  std::pmr::vector<AicpuSpec> specs_{&memory_};
  std::string fault_;
};

}  // namespace
}  // namespace aicpu::c

namespace c = aicpu::c;

const char* AicpuLastError() { return aicpu::LastErrorText(); }
int32_t AicpuLastErrorKind() { return static_cast<int32_t>(aicpu::LastErrorKind()); }

uint32_t AicpuRunOp(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                    size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host) {
  return c::AtBoundary(__func__, op, [&] {
    return c::Arguments(op, inputs, input_count, outputs, output_count, attrs, attr_count, host).call().Run();
  });
}

uint32_t AicpuRunOpWithSpecs(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                             size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host,
                             AicpuSpec* written) {
  return c::AtBoundary(__func__, op, [&] {
    c::RequireArray("written", written, output_count);
    const c::Arguments arguments(op, inputs, input_count, outputs, output_count, attrs, attr_count, host);
    c::Specs specs;
    const uint32_t status = arguments.call().Run(specs.sink());
    if (status == AICPU_STATUS_OK) specs.CopyTo(written, output_count);
    return status;
  });
}

uint32_t AicpuScratchBound(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                           size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host,
                           size_t* bytes) {
  return c::AtBoundary(__func__, op, [&] {
    if (bytes == nullptr) throw c::Refusal{"bytes is null"};
    const c::Arguments arguments(op, inputs, input_count, outputs, output_count, attrs, attr_count, host);
    return arguments.call().ScratchBound(bytes);
  });
}

uint32_t AicpuInferOp(const char* op, const DLTensor* inputs, size_t input_count, const AicpuAttr* attrs,
                      size_t attr_count, AicpuSpec* outputs, size_t output_count) {
  return c::AtBoundary(__func__, op, [&] {
    c::RequireArray("outputs", outputs, output_count);
    AicpuHost one_thread = {};
    one_thread.struct_size = sizeof one_thread;
    one_thread.threads = 1;
    const c::Arguments arguments(op, inputs, input_count, nullptr, 0, attrs, attr_count, &one_thread,
                                 c::Ranks::kMayBeUnknown);
    c::Specs specs;
    const uint32_t status = arguments.call().Infer(specs.sink(), output_count);
    if (status == AICPU_STATUS_OK) specs.CopyTo(outputs, output_count);
    return status;
  });
}
