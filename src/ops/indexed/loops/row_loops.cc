#include "ops/indexed/loops/row_loops.h"

#include <cstring>

#include "ops/indexed/loops/accumulator.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/row_loops.cc"
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using lib_impl::HWY_NAMESPACE::VisitHalfFormat;

// Combines a piece of a row, whose length is a constant.
template <typename Reducer>
struct Piece {
  using Cell = typename Reducer::Cell;
  using Update = typename Reducer::Update;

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
struct Piece<HalfExtreme<kInfinity, kMax>> : Piece<HalfExtreme<kInfinity, kMax, uint16_t>> {};

// The same for updates that are halves, which are widened to float32 first.
template <typename Reducer, typename Format>
struct PieceOfHalves {
  using Cell = typename Reducer::Cell;
  using Update = uint16_t;

  template <int kCount>
  static HWY_INLINE void Combine(Cell* cells, const Update* updates) {
    const hn::CappedTag<uint32_t, kCount> bits;
    const hn::Rebind<float, decltype(bits)> d;
    constexpr int kLanes = hn::MaxLanes(d);
    for (int i = 0; i < kCount; i += kLanes) {
      float widened[kLanes];
      const auto halves = hn::LoadU(hn::Rebind<Update, decltype(d)>(), updates + i);
      hn::StoreU(hn::BitCast(d, Format::Widen(bits, halves)), d, widened);
      Piece<Reducer>::template Combine<kLanes>(cells + i, widened);
    }
  }
};

// Rows lie anywhere, so the hardware cannot know which is next, and each loop here prefetches a later one as it goes.
template <typename Pieces>
struct RowLoops {
  using Cell = typename Pieces::Cell;
  using Update = typename Pieces::Update;
  static constexpr int64_t kLine = kCacheLine / std::min(sizeof(Cell), sizeof(Update));

  // Rows whose elements lie side by side. `mask` is applied to offsets in the updates: if it is 0, one cache line of
  // updates serves all columns of all rows.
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
    int64_t mask = -1;
  };

  // For a number of columns that fills whole cache lines.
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
        Pieces::template Combine<kLine>(cells, updates);
      }
      PrefetchLineFar(AddressOf(cells) + to_later_cells - 1);
      PrefetchLineFar(AddressOf(updates) + to_later_updates - 1);
    }
  }

  // Fewer than 2 * kCount columns: a loop of a constant width for each bit of their number.
  template <int kCount>
  static HWY_INLINE void CombineNarrow(Dense rows, int64_t columns) {
    constexpr int64_t kAhead = kMostRowsAhead;
    if ((columns & kCount) != 0) {
      for (int64_t k = 0; k < std::min(kAhead, rows.count); ++k) PrefetchLine(AddressOf(rows.CellsOf(k)));
      for (int64_t k = 0; k < rows.count; ++k) {
        if (const int64_t later = k + kAhead; HWY_LIKELY(later < rows.count)) {
          PrefetchLine(AddressOf(rows.CellsOf(later) + kCount) - 1);
          PrefetchLine(AddressOf(rows.UpdatesOf(later) + kCount) - 1);
          if constexpr (kCount * sizeof(Cell) >= kCacheLine / 4) PrefetchLine(AddressOf(rows.CellsOf(later)));
        }
        Pieces::template Combine<kCount>(rows.CellsOf(k), rows.UpdatesOf(k));
      }
    }
    if constexpr (kCount > 1) CombineNarrow<kCount / 2>(rows.From(columns & kCount), columns);
  }

  static HWY_NOINLINE void CombineDense(const Dense& rows, int64_t columns) {
    const int64_t in_lines = RoundDown(columns, kLine);
    if (in_lines > 0) CombineLines(rows, in_lines);
    if (in_lines < columns) CombineNarrow<kLine / 2>(rows.From(in_lines), columns);
  }

  // Rows of updates that each hold one value. The rows share a line of it if the value is the same for all.
  static void CombineSpread(Dense rows, int64_t columns, bool all_the_same) {
    alignas(kCacheLine) Update line[kLine];
    const int64_t together = all_the_same ? rows.count : 1;
    for (int64_t k = 0; k < rows.count; k += together) {
      std::fill_n(line, kLine, *rows.UpdatesOf(k));
      CombineDense({rows.cells, rows.targets + k, line, rows.sources + k, together, /*mask=*/0}, columns);
    }
  }

  static void CombineStrided(Dense rows, int64_t columns, int64_t cell_step, int64_t update_step) {
    constexpr int64_t kAhead = 8;
    for (int64_t k = 0; k < rows.count; ++k) {
      PrefetchLine(AddressOf(rows.CellsOf(std::min(k + kAhead, rows.count - 1))));
      Cell* const cells = rows.CellsOf(k);
      const Update* const updates = rows.UpdatesOf(k);
      for (int64_t i = 0; i < columns; ++i) {
        Pieces::template Combine<1>(cells + i * cell_step, updates + i * update_step);
      }
    }
  }

  static void Combine(const Targets& cells, const Sources& updates, int64_t count, int64_t columns) {
    Dense rows;
    rows.cells = reinterpret_cast<Cell*>(cells.origin);
    rows.targets = cells.offsets;
    rows.updates = reinterpret_cast<const Update*>(updates.origin);
    rows.sources = updates.offsets;
    rows.count = count;
    if (columns == 1 || (cells.step == 1 && updates.step == 1)) return CombineDense(rows, columns);
    if (cells.step == 1 && updates.step == 0) {
      const bool all_the_same = std::equal(rows.sources + 1, rows.sources + count, rows.sources);
      if (all_the_same || columns >= kLine) return CombineSpread(rows, columns, all_the_same);
    }
    CombineStrided(rows, columns, cells.step, updates.step);
  }
};

RowLoop RowLoopFor(DataType dtype, Reduction reduction) {
  return VisitAccumulator(dtype, reduction, [dtype](auto type) {
    using Reducer = typename decltype(type)::Reducer;
    if constexpr (decltype(type)::kHalves) {
      return VisitHalfFormat(dtype,
                             [](auto format) { return &RowLoops<PieceOfHalves<Reducer, decltype(format)>>::Combine; });
    } else {
      return &RowLoops<Piece<Reducer>>::Combine;
    }
  });
}

RowLoop CopyingRowLoop(int64_t width) {
  return VisitAssign(width, [](auto assign) { return &RowLoops<Piece<decltype(assign)>>::Combine; });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

RowLoop RowLoopFor(DataType dtype, Reduction reduction) { return AICPU_ACTIVE(RowLoopFor)(dtype, reduction); }
RowLoop CopyingRowLoop(int64_t width) { return AICPU_ACTIVE(CopyingRowLoop)(width); }

}  // namespace aicpu::lib_impl::scatter
#endif
