#include "support/views.h"

#include <algorithm>

#include "support/harness.h"

namespace aicpu::test {
namespace {

// Calls visit(first, other, bytes) for each slice along `axis`, with the first of the slices that it is among.
template <typename Bytes, typename Visit>
bool AllSlices(Bytes& bytes, const Dims& dims, size_t axis, const Visit& visit) {
  const size_t block = bytes.size() / Product(Dims(dims.begin(), dims.begin() + static_cast<int64_t>(axis)));
  const size_t slice = block / dims[axis];
  for (size_t first = 0; first < bytes.size(); first += block) {
    for (size_t other = first + slice; other < first + block; other += slice) {
      if (!visit(&bytes[first], &bytes[other], slice)) return false;
    }
  }
  return true;
}

bool IsConstantAlong(const Value& value, size_t axis) {
  return AllSlices(value.bytes, value.dims, axis,
                   [](const uint8_t* a, const uint8_t* b, size_t bytes) { return std::memcmp(a, b, bytes) == 0; });
}

}  // namespace

template <typename Visit>
void PlacedView::ForEachElement(uint8_t* first, const Visit& visit) const {
  Dims at(dims_.size());
  for (int64_t position = 0, offset = 0, size = Product(dims_); position < size; ++position) {
    visit(position * width_, first + offset * width_, width_);
    for (size_t axis = dims_.size(); axis-- > 0;) {
      if (++at[axis] < dims_[axis]) {
        offset += strides_[axis];
        break;
      }
      offset -= (dims_[axis] - 1) * strides_[axis];
      at[axis] = 0;
    }
  }
}

PlacedView::PlacedView(Random& random, Layouts layouts, const Value& value, bool filled, bool written)
    : dtype_(value.dtype), width_(value.width()), dims_(value.dims), strides_(dims_.size()) {
  const auto rank = static_cast<int64_t>(dims_.size());
  const bool varied = layouts == Layouts::kRandom && !random.OneIn(5) && value.size() > 0;
  std::vector<int64_t> outermost_first = random.Permutation(rank);
  if (!varied || random.OneIn(2)) std::sort(outermost_first.begin(), outermost_first.end());
  int64_t inner = layouts == Layouts::kStepped ? 2 : 1;
  int64_t span = std::min<int64_t>(value.size(), 1);
  for (auto axis = outermost_first.rbegin(); axis != outermost_first.rend() && span > 0; ++axis) {
    const int64_t dim = dims_[*axis];
    int64_t& stride = strides_[*axis];
    if (varied && dim == 1) {
      stride = random.Pick<int64_t>({0, 1, -7, INT64_MAX, INT64_MIN});
    } else if (!varied || written || random.OneIn(5) || !IsConstantAlong(value, *axis)) {
      stride = inner * (varied && random.OneIn(6) ? random.Between(2, 3) : 1);
      inner = stride * dim + (varied && random.OneIn(5) ? inner * random.Between(1, 3) : 0);
      span += stride * (dim - 1);
      if (layouts != Layouts::kMirrored && (!varied || !random.OneIn(5))) continue;
      before_first_ += stride * (dim - 1);
      stride = -stride;
    }
  }
  using Placement = GuardedBuffer::Placement;
  buffer_.emplace(span * value.width(), AlignmentOf(value.dtype),
                  random.Pick<Placement>({Placement::kAtEnd, Placement::kAtStart, Placement::kNearStart}));
  if (!filled) return;
  ForEachElement(first(),
                 [&](int64_t at, uint8_t* element, int64_t width) { std::memcpy(element, &value.bytes[at], width); });
}

uint8_t* PlacedView::first() const { return buffer_->size() == 0 ? nullptr : buffer_->data() + before_first_ * width_; }

Value PlacedView::Read() const {
  Value value(dtype_, dims_);
  ForEachElement(first(),
                 [&](int64_t at, uint8_t* element, int64_t width) { std::memcpy(&value.bytes[at], element, width); });
  return value;
}

bool PlacedView::GapsAreIntact() const {
  std::vector<uint8_t> gaps(buffer_->data(), buffer_->data() + buffer_->size());
  ForEachElement(gaps.data() + before_first_ * width_, [](int64_t /*at*/, uint8_t* element, int64_t width) {
    std::memset(element, GuardedBuffer::kPattern, width);
  });
  return buffer_->SurroundingsAreIntact() && gaps == std::vector<uint8_t>(gaps.size(), GuardedBuffer::kPattern);
}

ViewedCall::ViewedCall(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& outputs,
                       bool in_place)
    : call_(call), in_place_(in_place) {
  for (const Value& value : call.inputs) {
    inputs_.push_back(
        views_.emplace_back(random, layouts, value, /*filled=*/true, in_place && views_.empty()).AsInput());
  }
  for (const Value& value : outputs) {
    outputs_.push_back(
        (in_place ? views_[0] : views_.emplace_back(random, layouts, value, /*filled=*/false, true)).AsOutput());
  }
  if (call.axis) attrs_.emplace_back(ops::kAxis, *call.axis);
  if (call.reduction) attrs_.emplace_back(ops::kReduction, *call.reduction);
  if (call.include_self) attrs_.emplace_back(ops::kIncludeSelf, *call.include_self);
}

uint32_t ViewedCall::Run(const CallOptions& options) const {
  return RunOpWith(options, call_.op, inputs_, outputs_, attrs_);
}

uint32_t ViewedCall::Bound(const CallOptions& options, bool with_data, size_t* bytes) const {
  std::vector<InputTensor> inputs = inputs_;
  std::vector<OutputTensor> outputs = outputs_;
  for (InputTensor& tensor : inputs) tensor.data = with_data ? tensor.data : nullptr;
  for (OutputTensor& tensor : outputs) tensor.data = with_data ? tensor.data : nullptr;
  return ScratchBound(options, call_.op, inputs, outputs, attrs_, bytes);
}

testing::AssertionResult ViewedCall::OutputsAre(const std::vector<Value>& expected) const {
  std::vector<TensorSpec> specs;
  if (InferOp(call_.op, inputs_, attrs_, &specs) != KERNEL_STATUS_OK)
    return testing::AssertionFailure() << LastErrorMessage();
  for (size_t i = 0; i < expected.size(); ++i) {
    if (specs.at(i).dtype != expected[i].dtype || specs[i].dims != expected[i].dims) {
      return testing::AssertionFailure() << "wrong inference for output " << i;
    }
    testing::AssertionResult result =
        BytesAre(views_[in_place_ ? 0 : inputs_.size() + i].Read().bytes.data(), expected[i]);
    if (!result) return result << " in output " << i;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult ViewedCall::NothingElseChanged(bool failed) const {
  for (size_t i = 0; i < views_.size(); ++i) {
    if (!views_[i].GapsAreIntact()) return testing::AssertionFailure() << "a write missed the elements of tensor " << i;
    const bool kept = i < inputs_.size() && (i > 0 || !in_place_ || failed);
    if (kept && views_[i].Read().bytes != call_.inputs[i].bytes)
      return testing::AssertionFailure() << "input " << i << " changed";
  }
  return testing::AssertionSuccess();
}

std::ostream& operator<<(std::ostream& out, const ViewedCall& viewed) {
  out << (viewed.in_place_ ? "in place, " : "") << "strides";
  for (const PlacedView& view : viewed.views_) out << " " << testing::PrintToString(view.AsInput().strides);
  return out;
}

void MakeExpandable(Random& random, Case& call) {
  for (Value& value : call.inputs) {
    const int64_t rarity = random.Pick<int64_t>({1, 2, 2, 1000, 1000, 1000});
    const bool values_are_free = call.op == ops::kScatterElements || call.op == ops::kRepeatInterleave;
    for (size_t axis = 0; axis < value.dims.size() && value.size() > 0; ++axis) {
      if (!random.OneIn(values_are_free ? rarity : 8 * rarity)) continue;
      AllSlices(value.bytes, value.dims, axis, [](const uint8_t* first, uint8_t* other, size_t bytes) {
        return std::memcpy(other, first, bytes) != nullptr;
      });
    }
  }
}

}  // namespace aicpu::test
