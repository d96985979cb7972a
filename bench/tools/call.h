// A case that is ready to run and to time.
#pragma once

#include "aicpu/aicpu.h"
#include "aicpu/c_api.h"
#include "bench/cases/inputs.h"

namespace aicpu::bench {

class Call {
 public:
  explicit Call(const Case& c);
  Call(const Call&) = delete;  // the DLPack tensors and the attributes point into it

  // Goes through the C API, whose ABI is the same in every build, so `run_op` may be another build's. Throws on
  // failure.
  void Run(decltype(&AicpuRunOp) run_op = AicpuRunOp, const AicpuHost* host = nullptr) const;
  // Returns the least time of a run. It runs for `seconds` and at least twice, unless a run takes longer than
  // `give_up`.
  double Time(double seconds, decltype(&AicpuRunOp) run_op = AicpuRunOp, double give_up = 1) const;
  // Runs the call, and returns the lines of its debug log.
  std::vector<std::string> Log() const;
  // Runs the call, and returns the name of the strategy that it took.
  std::string Strategy() const;
  // The same call as a context to run again and again. Its tensors must be dense.
  std::unique_ptr<CpuKernelContext> Prepare() const;

  const Case described;
  const Tensors tensors;

 private:
  std::vector<DLTensor> inputs_, outputs_;
  std::vector<AicpuAttr> attrs_;
};

// Returns the value that follows `key=` in a line of the log, or "" if there is none.
std::string LogField(const std::string& line, const std::string& key);

}  // namespace aicpu::bench
