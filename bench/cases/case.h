// A case describes a call to time. The workloads, the sweep and the ladders are all made of cases.
#pragma once

#include "layout.h"

namespace aicpu::bench {

struct Case {
  std::string Describe() const;
  bool IsDense() const { return layout.IsDense() && index_layout.IsDense() && updates_layout.IsDense(); }
  // bench/compare runs such a case as a PyTorch program would: on tensors, for a fresh result unless it is in place.
  bool OnViews() const { return in_place || !IsDense(); }

  std::string name;
  std::string op;             // scatter, repeat, reshape, invert or linspace
  std::string dtype;          // of the first input and the result, as NumPy names it
  Dims shape;                 // of the first input; for a reshape, of the dense tensor; for a linspace, of the result
  Layout layout, out_layout;  // of the first input, and of the result
  std::string pattern;        // of the indices or counts; inputs.cc has each op's patterns
  std::string index_dtype = "int64";  // of a scatter's indices, or a repeat's counts
  int64_t axis = 0;
  int64_t count = 0;  // a repeat's largest count, a reshape's rows, or the block length of an inversion's pattern
  Dims new_shape;     // of a reshape, or of the tensor that an inversion transposes

  Dims index_shape;  // these are a scatter's alone
  Layout index_layout, updates_layout;
  std::string reduction = "none";
  bool in_place = false;

  double start = -3, stop = 7;  // of a linspace
};

// Which cases to run. By default they are those of workloads.txt. Its tiny/ rows take the filter "tiny".
struct Selection {
  bool Matches(const std::string& text) const;

  std::vector<std::string> names;  // if there are any, just these workloads or cases of the sweep
  std::string filter;              // a regular expression, to be found in a case's name or description
  int64_t sweep = 0;               // if it is positive, this many random cases of each kind
  int64_t seed = 1;
  double min_elements = 1e4, max_elements = 1e7;  // about how large the largest tensor of a random case is
};

// Throws if there are none.
std::vector<Case> Select(const Selection& selection);

// The parts of Select that sweep.cc defines. The name scatter/1-17 is all that it takes to draw the 17th scatter of
// seed 1 again.
std::vector<Case> Sweep(const Selection& selection);
Case Draw(const std::string& name);

}  // namespace aicpu::bench
