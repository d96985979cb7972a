#include "core/placement.h"

#include <algorithm>
#include <numeric>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {
namespace {

// The bytes of a tensor lie in [first, last].
struct Extent {
  explicit Extent(const Operand& tensor) : first(reinterpret_cast<uintptr_t>(tensor.data)), last(first) {
    last += (tensor.dense() ? tensor.bytes : tensor.width) - 1;
    for (int64_t axis = 0; axis < tensor.strides.rank(); ++axis) {
      const int64_t reach = (tensor.dims[axis] - 1) * tensor.strides[axis] * tensor.width;
      (reach < 0 ? first : last) += reach;
    }
  }

  uintptr_t first;
  uintptr_t last;
};

// The distances, in bytes, that steps along some tensors' dims add up to.
class Distances {
 public:
  enum class Answer { kNo, kYes, kTooHard };

  void Add(const Operand& tensor) {
    const Shape strides = tensor.Strides();
    for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
      const uint64_t stride = Magnitude(strides[axis]) * tensor.width;
      if (stride == 0) continue;
      Term* term = std::find_if(terms_, terms_ + count_, [&](const Term& other) { return other.stride <= stride; });
      if (term == terms_ + count_ || term->stride != stride) {
        std::copy_backward(term, terms_ + count_, terms_ + count_ + 1);
        *term = {stride, 0};
        ++count_;
      }
      term->steps += tensor.dims[axis] - 1;
    }
  }

  // Whether some distance is in [target - slack, target]. The search tries the longest strides first. For views of one
  // dense tensor that leaves a choice or two in each dim, but in general the problem is NP-complete.
  Answer Reach(uint64_t target, uint64_t slack, int first = 0) {
    if (target <= slack) return Answer::kYes;
    if (--tries_left_ < 0) return Answer::kTooHard;
    if (first == count_) return Answer::kNo;
    uint64_t rest = slack;
    for (int i = first; i < count_; ++i) rest += terms_[i].reach();
    const uint64_t after_first = rest - terms_[first].reach();
    // The longer strides reach only multiples of their common divisor, and the shorter must make up the remainder.
    uint64_t divisor = 0;
    for (int i = first; i < count_; ++i) {
      divisor = std::gcd(divisor, terms_[i].stride);
      rest -= terms_[i].reach();
      if (target % divisor > rest) return Answer::kNo;
    }
    const uint64_t stride = terms_[first].stride;
    for (uint64_t left = target - std::min(terms_[first].steps, target / stride) * stride; left <= after_first;
         left += stride) {
      if (const Answer answer = Reach(left, slack, first + 1); answer != Answer::kNo) return answer;
      if (left == target) break;
    }
    return Answer::kNo;
  }

 private:
  struct Term {
    uint64_t stride;
    uint64_t steps;

    uint64_t reach() const { return stride * steps; }
  };

  Term terms_[2 * kMaxRank];  // by falling stride
  int count_ = 0;
  int tries_left_ = 10000;
};

Distances::Answer Overlap(const Operand& a, const Operand& b) {
  const Extent of_a(a);
  const Extent of_b(b);
  if (of_a.last < of_b.first || of_b.last < of_a.first) return Distances::Answer::kNo;
  // The tensors overlap if steps up from a's first byte and steps down from b's last byte can end in one element.
  Distances distances;
  distances.Add(a);
  distances.Add(b);
  return distances.Reach(of_b.last - of_a.first, a.width + b.width - 2);
}

}  // namespace

bool IsSameView(const Operand& a, const Operand& b) {
  if (a.data != b.data || a.dtype != b.dtype || a.dims != b.dims) return false;
  return (a.dense() && b.dense()) || a.Strides().dims() == b.Strides().dims();
}

void CheckBuffer(const Operand& tensor) {
  const auto address = reinterpret_cast<uintptr_t>(tensor.data);
  if (address == 0) Refuse({tensor.name, " has null data, but its shape ", tensor.dims, " is not empty"});
  if (address % tensor.alignment != 0) {
    Refuse(
        {tensor.name, " has data that is not aligned to ", tensor.alignment, " bytes, as ", tensor.dtype, " must be"});
  }
  if (tensor.stated_bytes != 0 && tensor.stated_bytes < static_cast<uint64_t>(tensor.bytes)) {
    Refuse({tensor.name, " has a data size of ", tensor.stated_bytes, " bytes, but its shape ", tensor.dims, " needs ",
            tensor.bytes});
  }
  if (const Extent extent(tensor); extent.first > address || extent.last < address) {
    Refuse({tensor.name, " has shape ", tensor.dims, " and strides ", tensor.strides,
            ", whose extent overflows the address space"});
  }
}

void RequireDistinctElements(const Operand& output) {
  const Shape strides = output.Strides();
  // Each stride must pass all that the shorter ones reach.
  for (int64_t axis = 0; axis < output.rank(); ++axis) {
    if (output.dims[axis] == 1) continue;
    const uint64_t stride = Magnitude(strides[axis]);
    uint64_t reach = 0;
    for (int64_t other = 0; other < output.rank(); ++other) {
      if (other != axis && Magnitude(strides[other]) <= stride) {
        reach += Magnitude(strides[other]) * (output.dims[other] - 1);
      }
    }
    if (stride > reach) continue;
    Refuse({output.name, " has shape ", output.dims, " and strides ", output.strides, ", so it overlaps itself",
            stride == 0 ? "" : ", or its dims interleave so that it may"});
  }
}

bool MayOverlap(const Operand& a, const Operand& b) { return Overlap(a, b) != Distances::Answer::kNo; }

void RequireApart(const Operand& output, const Operand& other, bool may_be_same) {
  if (may_be_same && IsSameView(output, other)) return;
  const Distances::Answer answer = Overlap(output, other);
  if (answer == Distances::Answer::kYes) {
    Refuse({output.name, " overlaps ", other.name, " in memory", may_be_same ? ", but is not exactly it" : ""});
  }
  if (answer == Distances::Answer::kTooHard) {
    Refuse({output.name, " may overlap ", other.name, " in memory: their strides are too tangled to tell"});
  }
}

}  // namespace aicpu::lib_impl
