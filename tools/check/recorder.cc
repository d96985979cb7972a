#include "recorder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "aicpu/lib_impl/attr_names.h"
#include "call.h"
#include "text.h"
#include "wrapped.h"

namespace aicpu_check {
namespace {

using aicpu::CpuKernelContext;
using aicpu::CpuKernelUtils;
using aicpu::lib_impl::AttrKind;

constexpr int64_t kMostBytesOnDisk = 8 * kMostBytes;
constexpr int64_t kUnboundedBytes = 4096;  // what is saved of a tensor whose size is unknown

const std::string* file_prefix = nullptr;
int64_t bytes_on_disk = 0;
int calls_saved = 0;

int OwnMemory() {
  static const int file = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  return file;
}

// A tensor may claim more memory than there is behind it. What cannot be read is left as zeros.
std::string ReadMemory(const char* address, int64_t size) {
  std::string bytes(size, '\0');
  [[maybe_unused]] const ssize_t count = pread(OwnMemory(), bytes.data(), size, reinterpret_cast<intptr_t>(address));
  return bytes;
}

Spec SpecOf(const aicpu::Tensor& tensor) { return {tensor.GetDataType(), tensor.GetTensorShape()->GetDimSizes()}; }

class Recording {
 public:
  explicit Recording(const CpuKernelContext& ctx) {
    call_.op = ctx.GetOpType();
    call_.cpus = static_cast<int>(CpuKernelUtils::GetCPUNum(ctx));
    if (call_.cpus == 0) obstacle_ = "the context has no device";
    if (OwnMemory() < 0) obstacle_ = "/proc/self/mem cannot be read";
    for (const std::string& name : aicpu::lib_impl::AttrNames(ctx)) {
      const AttrKind kind = call_.attrs.emplace_back(AttrOf(name, *ctx.GetAttr(name))).kind;
      if (kind == AttrKind::kTensor || kind == AttrKind::kListTensor) obstacle_ = "an attribute is a tensor";
    }
    for (uint32_t i = 0; i < ctx.GetInputsSize(); ++i) Add(*ctx.Input(i), /*is_output=*/false);
    for (uint32_t i = 0; i < ctx.GetOutputsSize(); ++i) Add(*ctx.Output(i), /*is_output=*/true);
  }

  void Finish(uint32_t status) {
    call_.status = status;
    for (int i = call_.input_count(); i < call_.size(); ++i) FinishOutput(call_.operands[i], *tensors_[i]);
    for (size_t i = 0; i < addresses_.size(); ++i) {
      Buffer& buffer = call_.buffers[i];
      const auto is_inside = [&](const char* it) { return it > addresses_[i] && it < addresses_[i] + buffer.size(); };
      buffer.overlaps = std::any_of(addresses_.begin(), addresses_.end(), is_inside);
    }
    if (bytes_on_disk + bytes_ > kMostBytesOnDisk) obstacle_ = "1 GiB of calls is recorded already";
    const std::string file = Text(*file_prefix, ++calls_saved, ".call");
    try {
      if (obstacle_.empty()) call_.Save(file);
    } catch (const std::exception&) {
      obstacle_ = Text("the call could not be saved: ", std::strerror(errno));
    }
    if (obstacle_.empty()) bytes_on_disk += bytes_;
    Emit(
        {{"event", Quoted("call")}, {"op", Quoted(call_.op)}, {"file", Quoted(file)}, {"obstacle", Quoted(obstacle_)}});
  }

 private:
  void Add(const aicpu::Tensor& tensor, bool is_output) {
    tensors_.push_back(&tensor);
    Operand& operand = call_.operands.emplace_back();
    operand.name = CpuKernelUtils::GetTensorName(&tensor);
    operand.is_output = operand.written = is_output;
    operand.spec = operand.final_spec = SpecOf(tensor);
    operand.format = tensor.GetTensorShape()->GetFormat();
    operand.unknown_rank = tensor.GetTensorShape()->GetUnknownRank();
    operand.data_size = tensor.GetDataSize();
    const char* address = static_cast<const char*>(tensor.GetData());
    if (address == nullptr) return;
    if (operand.spec.width() < 0) {
      obstacle_ = "a tensor holds strings, or has another dtype with no width";
      return;
    }

    operand.buffer = std::find(addresses_.begin(), addresses_.end(), address) - addresses_.begin();
    if (operand.buffer == static_cast<int>(addresses_.size())) {
      addresses_.push_back(address);
      call_.buffers.emplace_back();
    }
    Buffer& buffer = call_.buffers[operand.buffer];
    buffer.is_read = buffer.is_read || !is_output;
    if (operand.spec.bytes() < 0 && operand.data_size == 0) buffer.bounded = false;
    // Size and shape can disagree, and a kernel may go by either.
    const int64_t stated = static_cast<int64_t>(std::min<uint64_t>(operand.data_size, kMostBytes + 1));
    const int64_t size = std::max({stated, operand.spec.bytes(), buffer.bounded ? 0 : kUnboundedBytes});
    if (size <= buffer.size()) return;
    if (size - buffer.size() > kMostBytes - bytes_) {
      obstacle_ = "the tensors take more than 128 MiB";
      return;
    }
    bytes_ += size - buffer.size();
    buffer.bytes = ReadMemory(address, size);
  }

  // A kernel that sets a shape may fill all of it.
  void FinishOutput(Operand& output, const aicpu::Tensor& tensor) {
    output.final_spec = SpecOf(tensor);
    if (output.buffer < 0) return;
    if (tensor.GetData() != addresses_[output.buffer]) obstacle_ = "the kernel replaces an output's buffer";
    Buffer& buffer = call_.buffers[output.buffer];
    const int64_t growth = output.final_spec.bytes() - buffer.size();
    if (growth > kMostBytes - bytes_) {
      buffer.bounded = false;
    } else if (growth > 0) {
      bytes_ += growth;
      buffer.bytes.append(growth, '\0');
    }
  }

  Call call_;
  std::vector<const aicpu::Tensor*> tensors_;
  std::vector<const char*> addresses_;  // of the buffers
  int64_t bytes_ = 0;
  std::string obstacle_;
};

class RecordedKernel final : public aicpu::CpuKernel {
 public:
  explicit RecordedKernel(std::shared_ptr<CpuKernel> kernel) : kernel_(std::move(kernel)) {}

  // A call that a kernel makes is a part of that kernel's call, on whichever thread.
  uint32_t Compute(CpuKernelContext& ctx) override {
    static std::atomic<bool> busy{false};
    if (busy.exchange(true)) return kernel_->Compute(ctx);
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> idle(&busy, [](auto* it) { *it = false; });
    Recording recording(ctx);
    const uint32_t status = kernel_->Compute(ctx);
    recording.Finish(status);
    return status;
  }

 private:
  std::shared_ptr<CpuKernel> kernel_;
};

}  // namespace

void StartRecording(const std::string& prefix) {
  static const std::string kept = prefix;
  file_prefix = &kept;
}

bool WrappedRegist(const std::string& op, const aicpu::KERNEL_CREATOR_FUN& creator) {
  if (!creator) return RealRegist(op, creator);
  return RealRegist(op, [creator]() -> std::shared_ptr<aicpu::CpuKernel> {
    std::shared_ptr<aicpu::CpuKernel> kernel = creator();
    if (kernel == nullptr || file_prefix == nullptr) return kernel;
    return std::make_shared<RecordedKernel>(std::move(kernel));
  });
}

bool WrappedRegistV2(const std::string& op, const aicpu::KERNEL_CREATOR_FUN& creator) {
  return WrappedRegist(op, creator);
}

}  // namespace aicpu_check
