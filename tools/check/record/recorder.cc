#include "record/recorder.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "record/call.h"
#include "text.h"
#include "wrapped.h"

namespace aicpu_check {
namespace {

using aicpu::CpuKernelContext;
using aicpu::CpuKernelUtils;
using AttrKind = Schema::AttrKind;

constexpr int64_t kMaxBytesOnDisk = 8 * kMaxCallBytes;
constexpr int64_t kBytesIfSizeUnknown = 4096;  // what is saved of a tensor whose size is unknown

const char* file_prefix = nullptr;  // null unless the program is recording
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

// Copies a call out of its context before the kernel runs, and saves it afterwards.
class Recording {
 public:
  explicit Recording(const CpuKernelContext& ctx) {
    call_.op = ctx.GetOpType();
    call_.cpus = static_cast<int>(CpuKernelUtils::GetCPUNum(ctx));
    if (call_.cpus == 0) obstacle_ = "the context has no device";
    if (OwnMemory() < 0) obstacle_ = "/proc/self/mem cannot be read";
    call_.attrs = aicpu::AttributesOf(ctx);
    for (const aicpu::Attribute& attr : call_.attrs) {
      const AttrKind kind = aicpu::KindOf(attr.value);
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
      const auto is_inside = [&](const char* other) {
        return other > addresses_[i] && other < addresses_[i] + buffer.size();
      };
      buffer.overlaps = std::any_of(addresses_.begin(), addresses_.end(), is_inside);
    }
    if (bytes_on_disk + bytes_ > kMaxBytesOnDisk) obstacle_ = "1 GiB of calls is recorded already";
    const std::string file = Text(file_prefix, ++calls_saved, ".call");
    try {
      if (obstacle_.empty()) call_.Save(file);
    } catch (const std::exception&) {
      obstacle_ = Text("the call could not be saved: ", std::strerror(errno));
    }
    if (obstacle_.empty()) bytes_on_disk += bytes_;
    Emit("call", {{"op", call_.op}, {"file", file}, {"obstacle", obstacle_}});
  }

 private:
  void Add(const aicpu::Tensor& tensor, bool is_output) {
    tensors_.push_back(&tensor);
    Operand& operand = call_.operands.emplace_back();
    operand.name = CpuKernelUtils::GetTensorName(&tensor);
    operand.is_output = operand.may_be_written = is_output;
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
    buffer.holds_input = buffer.holds_input || !is_output;
    if (operand.spec.bytes() < 0 && operand.data_size == 0) buffer.size_is_known = false;
    // Size and shape can disagree, and a kernel may go by either.
    const int64_t stated = static_cast<int64_t>(std::min<uint64_t>(operand.data_size, kMaxCallBytes + 1));
    const int64_t size = std::max({stated, operand.spec.bytes(), buffer.size_is_known ? 0 : kBytesIfSizeUnknown});
    if (size <= buffer.size()) return;
    if (size - buffer.size() > kMaxCallBytes - bytes_) {
      obstacle_ = "the tensors take more than 128 MiB";
      return;
    }
    bytes_ += size - buffer.size();
    buffer.bytes = ReadMemory(address, size);
  }

  // A kernel that sets a larger shape on an output may write that much, so the output's buffer grows to match.
  void FinishOutput(Operand& output, const aicpu::Tensor& tensor) {
    output.final_spec = SpecOf(tensor);
    if (output.buffer < 0) return;
    if (tensor.GetData() != addresses_[output.buffer]) obstacle_ = "the kernel replaces an output's buffer";
    Buffer& buffer = call_.buffers[output.buffer];
    const int64_t growth = output.final_spec.bytes() - buffer.size();
    if (growth > kMaxCallBytes - bytes_) {
      buffer.size_is_known = false;
    } else if (growth > 0) {
      bytes_ += growth;
      buffer.bytes.append(growth, '\0');
    }
  }

  Call call_;
  std::vector<const aicpu::Tensor*> tensors_;
  std::vector<const char*> addresses_;  // of the buffers
  int64_t bytes_ = 0;
  std::string obstacle_;  // why the call cannot be replayed, if it cannot
};

class RecordedKernel final : public aicpu::CpuKernel {
 public:
  explicit RecordedKernel(std::shared_ptr<CpuKernel> kernel) : kernel_(std::move(kernel)) {}

  // While one call is being recorded, any other is taken for one that its kernel makes, and is not recorded apart.
  uint32_t Compute(CpuKernelContext& ctx) override {
    static std::atomic<bool> busy{false};
    if (busy.exchange(true)) return kernel_->Compute(ctx);
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> clear_on_exit(
        &busy, [](auto* flag) { *flag = false; });
    Recording recording(ctx);
    const uint32_t status = kernel_->Compute(ctx);
    recording.Finish(status);
    return status;
  }

 private:
  std::shared_ptr<CpuKernel> kernel_;
};

}  // namespace

void StartRecording(const char* prefix) { file_prefix = prefix; }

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
