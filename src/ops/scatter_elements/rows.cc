#include <cstring>

#include "ops/scatter_elements/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scatter_elements/rows.cc"
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using lib_impl::HWY_NAMESPACE::VisitHalfFormat;

// Each of these three combines a piece of a row, whose length is a constant.
template <typename Reducer>
struct Plain {
  using Cell = typename Reducer::Cell;
  using Update = Cell;

  // The compiler vectorizes this for each instruction set, from the reducers that every other loop uses.
  template <int kCount>
  static HWY_INLINE void Combine(Cell* HWY_RESTRICT cells, const Update* HWY_RESTRICT updates) {
    if constexpr (std::is_same_v<Reducer, Assign<sizeof(Cell)>>) {
      std::memcpy(cells, updates, kCount * sizeof(Cell));
    } else {
#pragma GCC unroll 1
      for (int i = 0; i < kCount; ++i) cells[i] = Reducer::Apply(cells[i], updates[i]);
    }
  }
};

template <int kInfinity, bool kMax>
struct Plain<HalfExtreme<kInfinity, kMax>> : Plain<HalfExtreme<kInfinity, kMax, uint16_t>> {};

template <typename Format, Reduction kReduction>
struct Widening {
  using Cell = float;
  using Update = uint16_t;

  template <int kCount>
  static HWY_INLINE void Combine(Cell* cells, const Update* updates) {
    const hn::CappedTag<uint32_t, kCount> bits;
    const hn::Rebind<float, decltype(bits)> d;
    for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
      auto value = hn::BitCast(d, Format::Widen(bits, hn::LoadU(hn::Rebind<Update, decltype(d)>(), updates + i)));
      if constexpr (kReduction == Reduction::kAdd) value = hn::Add(hn::LoadU(d, cells + i), value);
      if constexpr (kReduction == Reduction::kMul) value = hn::Mul(hn::LoadU(d, cells + i), value);
      hn::StoreU(value, d, cells + i);
    }
  }
};

template <typename Format>
struct Narrowing {
  using Cell = uint16_t;
  using Update = float;

  template <int kCount>
  static HWY_INLINE void Combine(Cell* cells, const Update* updates) {
    const hn::CappedTag<uint32_t, kCount> bits;
    const hn::Rebind<float, decltype(bits)> d;
    for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
      const auto halves = Format::Narrow(bits, hn::BitCast(bits, hn::LoadU(d, updates + i)));
      hn::StoreU(halves, hn::Rebind<Cell, decltype(d)>(), cells + i);
    }
  }
};

// Rows lie anywhere, so the hardware cannot know which is next, and each loop here prefetches a later one as it goes.
template <typename Piece>
struct RowLoops {
  using Cell = typename Piece::Cell;
  using Update = typename Piece::Update;
  static constexpr int64_t kLine = kCacheLine / std::min(sizeof(Cell), sizeof(Update));

  // Rows whose elements lie side by side. With a `mask` of 0, one line of updates serves them all.
  struct Dense {
    Cell* CellsOf(int64_t k) const { return cells + targets[k]; }
    const Update* UpdatesOf(int64_t k) const { return updates + (sources[k] & mask); }
    Dense From(int64_t column) const {
      return {cells + column, targets, updates + (column & mask), sources, count, mask};
    }

    Cell* cells;
    const int64_t* targets;
    const Update* updates;
    const int64_t* sources;
    int64_t count;
    int64_t mask;
  };

  // Whole lines of each row.
  static HWY_INLINE void CombineLines(Dense rows, int64_t columns) {
    const int64_t ahead = std::min(rows.count - 1, kReadAhead >> CeilLog2(columns / kLine * kCacheLine));
    for (int64_t k = 0; k < ahead; ++k) {
      PrefetchFar(AddressOf(rows.CellsOf(k)), columns * sizeof(Cell));
      PrefetchFar(AddressOf(rows.UpdatesOf(k)), (columns & rows.mask) * sizeof(Update));
    }
    // A row that is too long to prefetch another prefetches its own rest.
    const uintptr_t onwards = ahead == 0 ? kLongRunBytes : 0;
    for (int64_t k = 0; k < rows.count; ++k) {
      Cell* cells = rows.CellsOf(k);
      const Update* updates = rows.UpdatesOf(k);
      const int64_t later = std::min(k + ahead, rows.count - 1);
      const uintptr_t to_later_cells = AddressOf(rows.CellsOf(later)) - AddressOf(cells) + onwards;
      const uintptr_t to_later_updates = AddressOf(rows.UpdatesOf(later)) - AddressOf(updates) + onwards;
      for (Cell* const end = cells + columns; cells != end; cells += kLine, updates += kLine & rows.mask) {
        for (size_t byte = 0; byte < kLine * sizeof(Cell); byte += kCacheLine) {
          PrefetchLineFar(AddressOf(cells) + to_later_cells + byte);
        }
        for (size_t byte = 0; byte < kLine * sizeof(Update); byte += kCacheLine) {
          PrefetchLineFar(AddressOf(updates) + to_later_updates + byte);
        }
        Piece::template Combine<kLine>(cells, updates);
      }
      PrefetchLineFar(AddressOf(cells) + to_later_cells - 1);
      PrefetchLineFar(AddressOf(updates) + to_later_updates - 1);
    }
  }

  // Fewer than 2 * kCount columns: a loop of a constant width for each bit of their number.
  template <int kCount>
  static HWY_INLINE void CombineNarrow(Dense rows, int64_t columns) {
    constexpr int64_t kAhead = 24;
    if ((columns & kCount) != 0) {
      for (int64_t k = 0; k < std::min(kAhead, rows.count); ++k) PrefetchLine(AddressOf(rows.CellsOf(k)));
      for (int64_t k = 0; k < rows.count; ++k) {
        if (const int64_t later = k + kAhead; HWY_LIKELY(later < rows.count)) {
          PrefetchLine(AddressOf(rows.CellsOf(later) + kCount) - 1);
          PrefetchLine(AddressOf(rows.UpdatesOf(later) + kCount) - 1);
          if constexpr (kCount * sizeof(Cell) >= kCacheLine / 4) PrefetchLine(AddressOf(rows.CellsOf(later)));
        }
        Piece::template Combine<kCount>(rows.CellsOf(k), rows.UpdatesOf(k));
      }
    }
    if constexpr (kCount > 1) CombineNarrow<kCount / 2>(rows.From(columns & kCount), columns);
  }

  static HWY_NOINLINE void CombineDense(const Dense& rows, int64_t columns) {
    const int64_t in_lines = RoundDown(columns, kLine);
    if (in_lines > 0) CombineLines(rows, in_lines);
    if (in_lines < columns) CombineNarrow<kLine / 2>(rows.From(in_lines), columns);
  }

  static void Combine(const Rows& given) {
    const Rows rows = given;
    auto* const cells = static_cast<Cell*>(rows.cells);
    const auto* const updates = static_cast<const Update*>(rows.updates);
    if (rows.cell_step == 1 && rows.update_step == 1) {
      return CombineDense({cells, rows.targets, updates, rows.sources, rows.count, -1}, rows.columns);
    }
    const auto differs = [&](int64_t source) { return source != rows.sources[0]; };
    const bool spreads = rows.cell_step == 1 && rows.update_step == 0;
    const bool constant = spreads && std::none_of(rows.sources, rows.sources + rows.count, differs);
    if (constant || (spreads && rows.columns >= kLine)) {
      alignas(kCacheLine) Update line[kLine];
      for (int64_t k = 0, count = constant ? rows.count : 1; k < rows.count; k += count) {
        std::fill_n(line, kLine, updates[rows.sources[k]]);
        CombineDense({cells, rows.targets + k, line, rows.sources + k, count, 0}, rows.columns);
      }
      return;
    }
    constexpr int64_t kAhead = 8;
    for (int64_t k = 0; k < rows.count; ++k) {
      PrefetchLine(AddressOf(cells + rows.targets[std::min(k + kAhead, rows.count - 1)]));
      Cell* cell = cells + rows.targets[k];
      const Update* update = updates + rows.sources[k];
      for (int64_t i = 0; i < rows.columns; ++i) {
        Piece::template Combine<1>(cell + i * rows.cell_step, update + i * rows.update_step);
      }
    }
  }
};

template <Reduction kReduction>
RowLoop WideningRowLoop(DataType half) {
  return VisitHalfFormat(half, [](auto format) { return &RowLoops<Widening<decltype(format), kReduction>>::Combine; });
}

RowLoop NarrowingRowLoop(DataType half) {
  return VisitHalfFormat(half, [](auto format) { return &RowLoops<Narrowing<decltype(format)>>::Combine; });
}

RowLoop RowLoopFor(DataType dtype, Reduction reduction) {
  if (AccumulatesInFloat(dtype, reduction)) {
    return reduction == Reduction::kMul ? WideningRowLoop<Reduction::kMul>(dtype)
                                        : WideningRowLoop<Reduction::kAdd>(dtype);
  }
  return VisitReducer(dtype, reduction, [](auto reducer) { return &RowLoops<Plain<decltype(reducer)>>::Combine; });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter_elements {

RowLoop RowLoopFor(DataType dtype, Reduction reduction) { return AICPU_ACTIVE(RowLoopFor)(dtype, reduction); }
RowLoop WideningRowLoop(DataType half) { return AICPU_ACTIVE(WideningRowLoop<Reduction::kNone>)(half); }
RowLoop NarrowingRowLoop(DataType half) { return AICPU_ACTIVE(NarrowingRowLoop)(half); }

}  // namespace aicpu::lib_impl::scatter_elements
#endif
