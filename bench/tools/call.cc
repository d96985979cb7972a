#include "call.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace aicpu::bench {
namespace {

DLTensor ToDlpack(const Array& array) {
  DLTensor tensor = {};
  tensor.data = array.data.get();
  tensor.device = {kDLCPU, 0};
  tensor.ndim = static_cast<int>(array.dims.size());
  tensor.dtype = array.dtype.dlpack;
  tensor.shape = const_cast<int64_t*>(array.dims.data());
  tensor.strides = array.layout.IsDense() ? nullptr : const_cast<int64_t*>(array.strides.data());
  return tensor;
}

}  // namespace

Call::Call(const Case& c) : described(c), tensors(MakeTensors(c)) {
  for (const Array& array : tensors.inputs) inputs_.push_back(ToDlpack(array));
  for (const Array& array : tensors.outputs) outputs_.push_back(ToDlpack(array));
  if (c.op == "scatter" || c.op == "repeat") attrs_.push_back(AicpuIntAttr("axis", c.axis));
  if (c.op == "scatter") attrs_.push_back(AicpuStringAttr("reduction", described.reduction.c_str()));
}

void Call::Run(decltype(&AicpuRunOp) run_op, const AicpuHost* host) const {
  const uint32_t status = run_op(tensors.op, inputs_.data(), inputs_.size(), outputs_.data(), outputs_.size(),
                                 attrs_.data(), attrs_.size(), host);
  if (status == AICPU_STATUS_OK) return;
  throw std::runtime_error(described.Describe() + ": " +
                           (run_op == AicpuRunOp ? AicpuLastError() : "the other build failed"));
}

double Call::Time(double seconds, decltype(&AicpuRunOp) run_op, double give_up) const {
  double least = INFINITY, total = 0;
  for (int runs = 0; runs == 0 || (least < give_up && (runs < 2 || total < seconds)); ++runs) {
    const auto start = std::chrono::steady_clock::now();
    Run(run_op);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    least = std::min(least, time.count());
    total += time.count();
  }
  return least;
}

std::vector<std::string> Call::Log() const {
  std::vector<std::string> lines;
  SetLogSink(LogLevel::kDebug, [&](LogLevel /*level*/, std::string_view line) { lines.emplace_back(line); });
  Run();
  SetLogSink(LogLevel::kOff, {});
  return lines;
}

std::string Call::Strategy() const {
  for (const std::string& line : Log()) {
    if (!LogField(line, "strategy").empty()) return LogField(line, "strategy");
  }
  return "none";
}

std::unique_ptr<CpuKernelContext> Call::Prepare() const {
  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder builder(node.get(), "node", tensors.op);
  for (const Array& array : tensors.inputs) builder.Input({"", array.dtype.type, array.dims, array.data.get()});
  for (const Array& array : tensors.outputs) builder.Output({"", array.dtype.type, array.dims, array.data.get()});
  for (const AicpuAttr& attr : attrs_) {
    if (attr.kind == AICPU_ATTR_INT) builder.Attr(attr.name, attr.value.integer);
    if (attr.kind == AICPU_ATTR_STRING) builder.Attr(attr.name, std::string(attr.value.string));
  }
  auto ctx = std::make_unique<CpuKernelContext>(HOST);
  ctx->Init(node.get());
  return ctx;
}

std::string LogField(const std::string& line, const std::string& key) {
  const size_t found = line.find(" " + key + "=");
  if (found == std::string::npos) return "";
  const std::string rest = line.substr(found + key.size() + 2);
  return rest.substr(0, rest.find(' '));
}

}  // namespace aicpu::bench
