// Reads a call of one of ATen's ops as a scatter of the library's, or as a gather of rows.
//
// A reader returns nothing for a call that PyTorch refuses, or for which it might give other bits or strides. Such a
// call goes to PyTorch's own kernel, so every exception is PyTorch's. Only the values of indices are left unchecked.
#pragma once

#include <optional>
#include <string_view>

#include "rows.h"
#include "view.h"

namespace aicpu::torch {

// The arguments in the order of the op's schema. The dispatcher leaves out those that have their default.
struct AtenCall {
  nb::tuple args;
  nb::handle keywords;   // a dict, or null
  int64_t min_elements;  // a call with fewer updates, or a gather with a smaller result, is left to PyTorch
};

// A call of ScatterElements.
struct Scatter {
  View data;
  View indices;
  View updates;
  int axis = 0;
  std::string_view reduction = "none";
  bool include_self = true;
  bool negative_indices = false;
  nb::object owner;  // holds the updates, if the reader made them
};

struct Gather {
  PickedRows source;
  View shape;  // has the dims of the result
};

using ScatterReader = std::optional<Scatter> (*)(const AtenCall&);
using GatherReader = std::optional<Gather> (*)(const AtenCall&);

// The reader for the op with this name, less the overload and any underscore at its end. Null if there is none.
ScatterReader FindScatterReader(std::string_view op);
GatherReader FindGatherReader(std::string_view op);

}  // namespace aicpu::torch
