// How a tensor of the views/ rows lies in memory. peers/layout.py defines the notation.
#pragma once

#include <map>
#include <string>

#include "workloads.h"

namespace aicpu::bench {

class Layout {
 public:
  explicit Layout(const std::string& text);

  // `dims`, with 1 for each that is expanded.
  Dims Stored(Dims dims) const;
  // Lays out `values`, which are dense and have the stored dims.
  Array View(const Array& values, const Dims& dims) const;

 private:
  Dims Part(const std::string& name, const Dims& otherwise) const;

  std::map<std::string, Dims> parts_;
};

}  // namespace aicpu::bench
