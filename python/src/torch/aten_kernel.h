#pragma once

#include <cstdint>

#include "aten_calls.h"

namespace aicpu::torch {

// Our kernel for one overload of one of ATen's ops. PyTorch's dispatcher calls it as it would a Python function.
class AtenKernel {
 public:
  // `op` is a name that one of the readers has. After each call that it serves, the kernel calls `warn`, if not None.
  AtenKernel(const char* op, bool in_place, nb::object warn);

  // Serves the call, or passes it on to `original`.
  nb::object Call(const nb::tuple& args, nb::handle keywords);

  // The result of the call, or None if it is for PyTorch's kernel.
  nb::object Serve(const AtenCall& call);

  nb::object original;
  int64_t min_elements = 0;
  int64_t served_calls = 0;  // the GIL guards it

 private:
  nb::object ServeScatter(const AtenCall& call) const;
  nb::object ServeGather(const AtenCall& call) const;

  ScatterReader read_scatter_;
  GatherReader read_gather_;
  bool in_place_;
  nb::object warn_;
};

}  // namespace aicpu::torch
