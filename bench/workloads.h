// The rows of workloads.txt. Each is a call, and the plain loop that a careful programmer would write for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/aicpu.h"

namespace aicpu::bench {

using Dims = std::vector<int64_t>;

// A zeroed tensor that owns its memory.
struct Array {
  Array(DataType type, Dims shape);

  template <typename T>
  T* as() const {
    return static_cast<T*>(data.get());
  }

  DataType dtype;
  Dims dims;
  Dims strides;  // empty if it is dense
  int64_t size;  // for a view, this and `bytes` are its parent's
  int64_t bytes;
  std::shared_ptr<void> data;
};

struct Workload {
  std::string op;
  std::vector<Array> inputs;
  std::vector<Array> outputs;
  std::vector<Attribute> attrs;
  // One typed, bounds-checked loop nest on one thread, for dense tensors. False if a check fails.
  std::function<bool(const Workload&)> plain_loop;

  int64_t Bytes() const;
  uint32_t Run(Executor* executor) const;
  // Ready to run, if its tensors are dense.
  std::unique_ptr<CpuKernelContext> Prepare() const;
};

struct Row {
  std::string name;
  std::function<Workload()> make;
};

// The dense rows.
std::vector<Row> LargeRows();
std::vector<Row> ViewRows();
// One for each op, with 8 elements.
std::vector<Row> TinyRows();

}  // namespace aicpu::bench
