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
  int64_t size;
  int64_t bytes;
  std::shared_ptr<void> data;
};

struct Workload {
  std::string op;
  std::vector<Array> inputs;
  std::vector<Array> outputs;
  std::vector<Attribute> attrs;
  // One typed, bounds-checked loop nest on one thread. False if a check fails.
  std::function<bool(const Workload&)> plain_loop;

  int64_t Bytes() const;
  // Ready to run.
  std::unique_ptr<CpuKernelContext> Prepare() const;
};

struct Row {
  std::string name;
  std::function<Workload()> make;
};

// The dense rows.
std::vector<Row> LargeRows();
// One for each op, with 8 elements.
std::vector<Row> TinyRows();

}  // namespace aicpu::bench
