// Runs, bounds and infers.
#include <algorithm>
#include <memory_resource>

#include "attributes.h"
#include "boundary.h"
#include "host.h"
#include "tensors.h"

namespace aicpu::lib_impl::c {
namespace {

static_assert(AICPU_STATUS_OK == KERNEL_STATUS_OK && AICPU_STATUS_PARAM_INVALID == KERNEL_STATUS_PARAM_INVALID &&
              AICPU_STATUS_INNER_ERROR == KERNEL_STATUS_INNER_ERROR);

// Memory on the stack, enough for any built-in op, and then the heap.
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
    const auto borrow_tensor = [ranks](const DLTensor& tensor) {
      if (tensor.ndim == -1 && ranks == Ranks::kKnown) {
        throw Refusal{"has an ndim of -1, but only AicpuInferOp takes an unknown rank"};
      }
      return Borrow(tensor);
    };
    Convert("inputs", inputs, input_count, inputs_, borrow_tensor);
    Convert("outputs", outputs, output_count, outputs_, borrow_tensor);
    Convert("attrs", attrs, attr_count, attrs_, [&](const AicpuAttr& attr) { return Borrow(attr, rare_attrs_); });
    call_ = {op,           inputs_.data(), input_count, outputs_.data(),
             output_count, attrs_.data(),  attr_count,  host_.options()};
  }

  const BorrowedCall& call() const { return call_; }

 private:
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
  std::pmr::vector<BorrowedTensor> inputs_{&memory_};
  std::pmr::vector<BorrowedTensor> outputs_{&memory_};
  std::pmr::vector<BorrowedAttr> attrs_{&memory_};
  std::vector<std::shared_ptr<AttrValue>> rare_attrs_;
  LentHost host_;
  BorrowedCall call_;
};

// Holds what inference finds until all of it is known to fit the caller's array.
class Specs final : public SpecSink {
 public:
  void SetCount(size_t count) override { specs_.resize(count); }

  void Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) override {
    AicpuSpec& spec = specs_[output];
    const std::optional<DLDataType> named = ToDlpack(dtype);
    if (!named || rank > std::size(spec.shape)) {
      fault_ = "outputs[" + std::to_string(output) + "] has " +
               (named ? "rank " + std::to_string(rank) + ", but an AicpuSpec holds 32 dims"
                      : "DataType " + std::to_string(dtype) + ", which is undefined or is not one of DLPack's");
      return;
    }
    const bool is_ranked = rank != 1 || dims[0] != -2;
    spec = {*named, is_ranked ? static_cast<int32_t>(rank) : -1, {}};
    if (is_ranked) std::copy_n(dims, rank, spec.shape);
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
  StackFirst<2 * sizeof(AicpuSpec)> memory_;
  std::pmr::vector<AicpuSpec> specs_{&memory_};
  std::string fault_;
};

}  // namespace
}  // namespace aicpu::lib_impl::c

namespace c = aicpu::lib_impl::c;

const char* AicpuLastError() { return aicpu::lib_impl::LastErrorText(); }

uint32_t AicpuRunOp(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                    size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host) {
  return c::AtBoundary(__func__, op, [&] {
    return RunBorrowed(c::Arguments(op, inputs, input_count, outputs, output_count, attrs, attr_count, host).call());
  });
}

uint32_t AicpuScratchBound(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                           size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host,
                           size_t* bytes) {
  return c::AtBoundary(__func__, op, [&] {
    if (bytes == nullptr) throw c::Refusal{"bytes is null"};
    const c::Arguments arguments(op, inputs, input_count, outputs, output_count, attrs, attr_count, host);
    return BoundBorrowed(arguments.call(), bytes);
  });
}

uint32_t AicpuInferOp(const char* op, const DLTensor* inputs, size_t input_count, const AicpuAttr* attrs,
                      size_t attr_count, AicpuSpec* outputs, size_t output_count) {
  return c::AtBoundary(__func__, op, [&] {
    c::RequireArray("outputs", outputs, output_count);
    AicpuHost alone = {};
    alone.struct_size = sizeof alone;
    alone.threads = 1;
    const c::Arguments arguments(op, inputs, input_count, nullptr, 0, attrs, attr_count, &alone,
                                 c::Ranks::kMayBeUnknown);
    aicpu::lib_impl::BorrowedCall call = arguments.call();
    call.output_count = output_count;
    c::Specs specs;
    const uint32_t status = InferBorrowed(call, specs);
    if (status == AICPU_STATUS_OK) specs.CopyTo(outputs, output_count);
    return status;
  });
}
