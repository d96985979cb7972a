// Random cases. Each draw is a statement of its own, or an item of a braced list, so that all compilers keep their
// order.
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "array.h"
#include "case.h"
#include "random.h"

namespace aicpu::bench {
namespace {

using Names = std::vector<std::string>;

const Names kKinds = {"scatter",      "repeat",      "reshape",      "invert",     "linspace",
                      "scatter-view", "repeat-view", "reshape-view", "invert-view"};
// A name that stands twice is drawn twice as often.
const Names kIndexDtypes = {"int64", "int64", "int32"};
const Names kRealDtypes = {"uint8",   "int8",    "int16",   "float16", "bfloat16", "int32",
                           "float32", "float32", "float32", "int64",   "float64"};

std::string AnyDtype(Random& random) {
  return random.Pick(random.Chance(0.2) ? Names{"bool", "complex64", "complex128"} : kRealDtypes);
}

int64_t DrawElements(Random& random) { return random.LogUniform(1e2, 1e8); }

// Mixes narrow, odd and power-of-two dims.
Dims DrawShape(Random& random, int64_t elements) {
  Dims dims;
  for (int64_t others = random.Pick({0, 1, 1, 1, 2, 2, 3, 4, 5}); others > 0; --others) {
    const int64_t dim = random.LogUniform(2, std::max(std::pow(elements, 2.0 / (others + 2)), 2.0));
    dims.push_back(
        random.Pick({dim, dim | 1, int64_t{1} << std::ilogb(dim), random.Pick({1, 2, 3, 4, 5, 7, 8, 12, 17})}));
    elements = std::max<int64_t>(elements / dims.back(), 1);
  }
  dims.push_back(elements);
  random.Shuffle(dims.begin(), dims.end());
  return dims;
}

// The dims from `first` on that have more than one element, but for `left_out`.
Dims LongDims(const Dims& shape, int64_t first = 0, int64_t left_out = -1) {
  Dims dims;
  for (int64_t dim = first; dim < static_cast<int64_t>(shape.size()); ++dim) {
    if (shape[dim] > 1 && dim != left_out) dims.push_back(dim);
  }
  return dims;
}

// A step, a crop or a transpose.
Layout DrawStrided(Random& random, const Dims& shape) {
  Layout layout;
  Dims dims = LongDims(shape);
  random.Shuffle(dims.begin(), dims.end());
  if (dims.size() < 2 || random.Chance(0.2)) {
    layout.step.assign(shape.size(), 1);
    layout.step[dims.empty() ? 0 : dims[0]] = random.Pick({2, 2, 3});
  } else if (random.Chance(0.5)) {
    const int64_t cut = std::max(dims[0], dims[1]);  // a crop of the outermost dim would be dense
    layout.within = shape;
    layout.within[cut] += random.Pick({1, shape[cut], random.Between(1, 2 * shape[cut])});
  } else {
    layout.order.resize(shape.size());
    std::iota(layout.order.begin(), layout.order.end(), 0);
    std::swap(layout.order[dims[0]], layout.order[dims[1]]);
  }
  return layout;
}

void DrawScatter(Random& random, int64_t elements, Case& c) {
  c.shape = c.index_shape = DrawShape(random, elements);
  c.axis = random.Below(c.shape.size());
  Names patterns = {"uniform", "uniform", "sorted", "skewed", "negative"};
  if (AroundAxis(c.shape, c.axis).inner > 1)
    patterns.insert(patterns.end(), {"row-constant", "row-constant", "sorted-row-constant"});
  const bool fewer_updates = random.Chance(0.6);
  if (fewer_updates) patterns.insert(patterns.end(), {"distinct", "distinct", "windows"});
  c.pattern = random.Pick(patterns);
  int64_t& shorter = (fewer_updates ? c.index_shape : c.shape)[c.axis];
  shorter =
      std::max<int64_t>(shorter / random.Pick({1, 2, 4, random.LogUniform(2, 200), random.LogUniform(2, 2000)}), 1);
  if (const int64_t other = random.Below(c.shape.size()); other != c.axis && random.Chance(0.2)) {
    c.index_shape[other] = random.Between((c.shape[other] + 1) / 2, c.shape[other]);
  }

  c.reduction = random.Pick(Names{"none", "none", "add", "add", "mul", "min", "max", "mean"});
  const bool takes_any_dtype = c.reduction == "none" || c.reduction == "add" || c.reduction == "mul";
  c.dtype = takes_any_dtype ? AnyDtype(random) : random.Pick(kRealDtypes);
  c.index_dtype = random.Pick(kIndexDtypes);
  const Dtype narrow = Dtype::Named(random.Pick(Names{"uint8", "int8", "uint16", "int16"}));
  const bool is_signed = narrow.dlpack.code == kDLInt;
  const bool fits = c.shape[c.axis] <= 1 << (narrow.dlpack.bits - is_signed) && (is_signed || c.pattern != "negative");
  if (fits && random.Chance(0.2)) c.index_dtype = narrow.name;
}

void DrawScatterViews(Random& random, Case& c) {
  const auto draw_layout = [&](const Dims& shape, double strided, double expanded, const Dims& dims_to_expand) {
    const double draw = random.Fraction();
    Layout layout = draw < strided ? DrawStrided(random, shape) : Layout();
    if (draw > 1 - expanded) layout.expand = dims_to_expand;
    return layout;
  };
  // In place, repeated calls build on each other, so a product or a crowded float16 sum would overflow.
  const bool overflows =
      c.reduction == "mul" || (c.reduction == "add" && c.dtype == "float16" && c.pattern != "distinct");
  while (!c.OnViews()) {
    c.in_place = !overflows && random.Chance(0.35);
    c.layout = draw_layout(c.shape, 0.25, c.in_place ? 0 : 0.05, LongDims(c.shape));
    const int64_t first_expanded = random.Chance(0.75) ? 0 : c.axis;  // one index vector for all, or one for each batch
    c.index_layout = draw_layout(c.index_shape, 0.15, 0.6, LongDims(c.index_shape, first_expanded, c.axis));
    c.updates_layout = draw_layout(c.index_shape, 0.25, 0.15, LongDims(c.index_shape));
  }
}

void DrawRepeat(Random& random, int64_t elements, Case& c) {
  c.count = random.Pick({2, 3, random.Between(4, 9), random.LogUniform(10, 64), random.LogUniform(64, 2000)});
  c.pattern = random.Pick(Names{"same", "same", "same", "uniform", "uniform", "skewed", "equal"});
  double mean_count = c.count;
  if (c.pattern == "uniform") mean_count = c.count / 2.0;
  if (c.pattern == "skewed") mean_count = (c.count + 1) / std::log(c.count + 2) - 1;
  c.shape = DrawShape(random, std::max<int64_t>(elements / mean_count, 2));
  c.axis = random.Below(c.shape.size());
  c.dtype = AnyDtype(random);
  c.index_dtype = random.Pick(kIndexDtypes);
}

// Both shapes are products of the same six factors.
void DrawReshape(Random& random, int64_t elements, Case& c) {
  c.dtype = random.Pick(kIndexDtypes);
  c.pattern = random.Pick(Names{"sorted", "uniform"});
  const double largest = std::floor(std::exp2(random.Between(16, c.dtype == "int32" ? 30 : 62) / 6.0));
  Dims factors(6);
  for (int64_t& factor : factors) factor = random.LogUniform(std::max(largest / 4, 2.0), largest);
  const auto group_factors = [&] {
    if (random.Chance(0.5)) random.Shuffle(factors.begin(), factors.end());  // otherwise the shapes may share dims
    Dims dims = factors;
    for (int64_t merges = random.Pick({0, 1, 2, 3, 3, 4, 4, 4, 5}); merges > 0; --merges) {
      const auto merged = dims.begin() + random.Between(1, dims.size() - 1);
      merged[-1] *= merged[0];
      dims.erase(merged);
    }
    return dims;
  };
  c.shape = c.new_shape = group_factors();
  while (c.new_shape == c.shape) c.new_shape = group_factors();  // TensorFlow would hand back its input, unchecked
  c.count = elements / std::max(c.shape.size(), c.new_shape.size());
}

void DrawInvert(Random& random, int64_t elements, Case& c) {
  c.dtype = random.Pick(Names{"int32", "int64"});
  c.pattern = random.Pick(Names{"random", "random", "random", "identity", "reversed", "local", "blocks", "transposed"});
  c.shape = {elements};
  c.count = std::min<int64_t>(1024, elements / 8);
  c.new_shape = {elements / c.count, c.count};
}

void DrawLinSpace(Random& random, int64_t elements, Case& c) {
  c.dtype = random.Pick(kRealDtypes);
  c.shape = {elements};
  const Dtype& dtype = Dtype::Named(c.dtype);
  const int64_t greatest = dtype.IsInteger() ? int64_t{1} << std::min(dtype.dlpack.bits - 2, 40) : 100;
  for (double* end : {&c.start, &c.stop}) {
    *end = random.Between(c.dtype == "uint8" ? 0 : -greatest, greatest) / (dtype.IsInteger() ? 1.0 : 4.0);
  }
}

}  // namespace

Case Draw(const std::string& name) {
  const std::string kind = name.substr(0, name.find('/'));
  const std::string numbers = name.substr(kind.size());
  if (std::count(kKinds.begin(), kKinds.end(), kind) == 0 ||
      numbers.find_first_not_of("/-0123456789") != numbers.npos) {
    throw std::runtime_error(name + " is neither a workload, such as scatter/topk, nor a case such as scatter/1-17");
  }
  Random random(name);
  const int64_t elements = DrawElements(random);
  Case c;
  c.name = name;
  c.op = kind.substr(0, kind.find('-'));
  if (c.op == "scatter") DrawScatter(random, elements, c);
  if (c.op == "repeat") DrawRepeat(random, elements, c);
  if (c.op == "reshape") DrawReshape(random, elements, c);
  if (c.op == "invert") DrawInvert(random, elements, c);
  if (c.op == "linspace") DrawLinSpace(random, elements, c);
  if (kind == "scatter-view") DrawScatterViews(random, c);
  if (kind == "reshape-view") c.layout = DrawStrided(random, {c.count, static_cast<int64_t>(c.shape.size())});
  if (kind == "repeat-view" && random.Chance(0.15)) c.layout.expand = {random.Below(c.shape.size())};
  if (kind != c.op && !c.OnViews()) c.layout = DrawStrided(random, c.shape);
  return c;
}

std::vector<Case> Sweep(const Selection& selection) {
  constexpr int64_t kDrawsPerCase = 200;            // a kind that the selection rules out is given up after these
  constexpr int64_t kMaxTensorBytes = 500'000'000;  // the peers keep several copies of each tensor
  std::vector<Case> cases;
  for (const std::string& kind : kKinds) {
    const size_t wanted = cases.size() + selection.sweep;
    for (int64_t number = 1; cases.size() < wanted && number <= kDrawsPerCase * selection.sweep; ++number) {
      const std::string name = kind + "/" + std::to_string(selection.seed).append("-") + std::to_string(number);
      Random random(name);
      const int64_t elements = DrawElements(random);
      if (elements < selection.min_elements || elements > selection.max_elements) continue;
      const Case c = Draw(name);
      const bool fits = elements * Dtype::Named(c.dtype).width() <= kMaxTensorBytes;
      if (fits && selection.Matches(name + " " + c.Describe())) cases.push_back(c);
    }
  }
  return cases;
}

}  // namespace aicpu::bench
