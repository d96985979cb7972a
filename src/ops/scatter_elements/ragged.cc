// Walks the indices dim by dim, and gathers their offsets and updates into blocks.
#include <algorithm>
#include <utility>

#include "ops/planning.h"
#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int64_t kBlock = 256;

// A dim of the indices, with the elements that one step along it moves in each tensor.
struct Dim {
  int64_t size;
  int64_t data;  // 0 along the axis, where the index moves instead
  int64_t indices;
  int64_t updates;
};

// Innermost first, without dims of size 1, and with neighbours merged where they are contiguous in every tensor.
struct Box {
  explicit Box(const Problem& p) {
    Dim stride = {1, 1, 1, 1};
    for (int64_t i = p.data.rank() - 1; i >= 0; --i) {
      if (i == p.axis) axis_stride = stride.data;
      Append({p.indices.dims[i], i == p.axis ? 0 : stride.data, stride.indices, stride.updates});
      stride = {1, stride.data * p.data.dims[i], stride.indices * p.indices.dims[i],
                stride.updates * p.updates.dims[i]};
    }
    for (; rank < 2; ++rank) dims[rank] = {1, 0, 0, 0};
  }

  void Append(Dim dim) {
    if (dim.size == 1) return;
    Dim* inner = rank > 0 ? &dims[rank - 1] : nullptr;
    if (inner != nullptr && dim.data == inner->data * inner->size && dim.updates == inner->updates * inner->size) {
      inner->size *= dim.size;
    } else {
      dims[rank++] = dim;
    }
  }

  int rank = 0;
  Dim dims[kMaxRank];
  int64_t axis_stride = 1;
};

template <typename Index, typename Element>
class Gatherer {
 public:
  Gatherer(const Problem& problem, const Box& box, char* cells) : p_(problem), box_(box), cells_(cells) {}

  // `at` holds the offsets of the corner of dims [0, dim].
  void Walk(int dim, Dim at) {
    if (dim == 1) return WalkRows(at);
    for (int64_t i = 0; i < box_.dims[dim].size; ++i, Step(at, box_.dims[dim])) Walk(dim - 1, at);
  }

  void Flush() {
    float wide[kBlock];
    if (p_.widened) WidenHalves(p_.updates.dtype, updates_, count_, wide);
    p_.apply(cells_, offsets_, p_.widened ? static_cast<void*>(wide) : updates_, count_, NothingUpcoming());
    count_ = 0;
  }

 private:
  static void Step(Dim& at, const Dim& by, int64_t steps = 1) {
    at = {0, at.data + steps * by.data, at.indices + steps * by.indices, at.updates + steps * by.updates};
  }

  void WalkRows(Dim row) {
    const Dim inner = box_.dims[0];
    const Dim outer = box_.dims[1];
    const int64_t length = p_.length;
    const int64_t axis_stride = box_.axis_stride;
    const Index* indices = p_.indices.as<Index>();
    const Element* updates = p_.updates.as<Element>();
    for (int64_t i = 0; i < outer.size; ++i, Step(row, outer)) {
      Dim at = row;
      for (int64_t left = inner.size; left > 0;) {
        const int64_t first = count_;
        const int64_t end = std::min(first + left, kBlock);
        for (int64_t k = first; k < end; ++k, Step(at, inner)) {
          const int64_t target = WrapIndex(indices[at.indices], length);
          if (static_cast<uint64_t>(target) >= static_cast<uint64_t>(length)) p_.RefuseBadIndex();
          offsets_[k] = at.data + target * axis_stride;
          updates_[k] = updates[at.updates];
        }
        left -= end - first;
        count_ = end;
        if (end == kBlock) Flush();
      }
    }
  }

  const Problem& p_;
  const Box& box_;
  char* cells_;
  int64_t count_ = 0;
  int64_t offsets_[kBlock];
  alignas(kCacheLine) Element updates_[kBlock];
};

void ScatterBox(const Problem& p, const Box& box, Dim corner, char* cells) {
  IndicesOf(p.indices).Visit([&](const auto* indices) {
    VisitAssign(p.data.dtype, [&](auto assign) {
      Gatherer<std::decay_t<decltype(*indices)>, typename decltype(assign)::Cell> gatherer(p, box, cells);
      gatherer.Walk(box.rank - 1, corner);
      gatherer.Flush();
    });
  });
}

}  // namespace

void ScatterRagged(const Problem& p, const Workers& team) {
  const AllCells cells(p);
  const Box box(p);
  // Threads split a dim off the axis: the one that feeds the most of them, and then the one that spans the most cells.
  const auto merit = [&](const Dim& dim) {
    const int64_t span = dim.size * dim.data * p.cell_bytes();
    return std::pair(std::clamp<int64_t>(span / kLeastSharedStripBytes, 1, std::min<int64_t>(dim.size, team.count())),
                     span);
  };
  const Dim* split = std::max_element(box.dims, box.dims + box.rank, [&](Dim a, Dim b) { return merit(a) < merit(b); });
  const int64_t parts = merit(*split).first;
  team.ForEach(parts, [&](int64_t part, int /*slot*/) {
    const int64_t first = split->size * part / parts;
    Box own = box;
    own.dims[split - box.dims].size = split->size * (part + 1) / parts - first;
    ScatterBox(p, own, {0, first * split->data, first * split->indices, first * split->updates}, cells.At(0));
  });
  cells.Finish();
}

}  // namespace aicpu::lib_impl::scatter_elements
