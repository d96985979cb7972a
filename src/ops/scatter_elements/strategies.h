// The ways to run a scatter, each of which has a file. In all but Copies, a cell belongs to one thread, which applies
// the cell's updates in their order along the axis. So there are no races, and the bits do not depend on the threads.
// Run is false if an index is out of range.
#pragma once

#include "ops/partition.h"
#include "ops/scatter_elements/tiled_plan.h"

namespace aicpu::lib_impl::scatter {

// The definition of a scatter, on one thread.
struct Plain : Plan {
  static constexpr const char* kName = "plain";
  static std::optional<Plain> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  // For a call that is too small to plan. It takes no scratch from the host.
  static constexpr int64_t kMostSmallWideCells = 64;
  static bool IsSmall(const Scatter& scatter) {
    const int64_t elements = std::max(scatter[kIndices].elements, scatter[kY].elements);
    if (elements <= kMostSmallWideCells) return IsTooSmallToPlan(elements);
    // Wide cells need room, and they and gathers are slow here.
    const bool may_be_wide = scatter.reduction == Reduction::kMean || kHalfTypes.Has(scatter[kY].dtype);
    return !may_be_wide && !scatter.gather && IsTooSmallToPlan(elements, 256);
  }
  static bool RunSmall(const Scatter& scatter, const Machine& machine);

  Region wide_cells;
};

// Threads take groups of whole planes. Each group is copied from data, and updated while it is still in cache.
struct Planes : TiledPlan {
  static constexpr const char* kName = "planes";
  static std::optional<Planes> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
};

// The same with strips, for planes that are too large for the cache or too few for the threads.
struct Strips : TiledPlan {
  static constexpr const char* kName = "strips";
  static std::optional<Strips> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
};

// The same with bands of rows, for sorted indices. The updates of a band then follow each other.
struct Bands : TiledPlan {
  static constexpr const char* kName = "bands";
  static std::optional<Bands> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  static TileSize SizeFor(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  // Whether the indices seem sorted, and Run can be tried on that alone: it fails if they are not, and leaves data
  // alone.
  static bool IsWorthTrying(const Scatter& scatter, const Problem& p);
};

// Bands for a gather whose edges come in any order. It first copies them into lists that are sorted by band.
struct Buckets : TiledPlan {
  static constexpr const char* kName = "buckets";
  static std::optional<Buckets> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  static constexpr int64_t kMostWeightBytes = 56;  // of one edge
  Region counters;
  Region rows;
  Region source_rows;
  Region weights;
};

// For planes of one column that all get the same indices. Several are transposed into a buffer, where one index
// serves a row of them.
struct Transposed : TiledPlan {
  static constexpr const char* kName = "transposed";
  static std::optional<Transposed> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;
};

// All of data is copied to y first, and threads then update planes, strips or rows of y itself.
struct Direct : TiledPlan {
  static constexpr const char* kName = "direct";
  static std::optional<Direct> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  Team copiers;
};

// Sorts a plane's updates by row, and finishes a few rows of y at a time. So wide cells need little memory, and those
// that get no update no time.
struct Sorted : Plan {
  static constexpr const char* kName = "sorted";
  static std::optional<Sorted> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  Team copiers;
  bool shares_planes = false;  // the team works on one plane at a time, rather than taking a plane each
  // The rows of y that are finished together.
  int64_t batch_rows = 0;
  int64_t batch_columns = 0;
  Region entries;
  Region lists;
  Region elements;
  Region wide_cells;
};

// Each thread reduces a run of the rows into a copy of the plane, and the copies are merged in order. So it is for the
// reductions in which that changes no bit.
struct Copies : Plan {
  static constexpr const char* kName = "copies";
  static std::optional<Copies> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  Walk walk;
  Region copies;
};

// Sorts a plane's updates by the cache-sized window of y that they land in; then threads take windows.
struct Windows : Plan {
  static constexpr const char* kName = "windows";
  static std::optional<Windows> Propose(const Estimates& estimates, const Machine& machine, const Budget& budget);
  bool Run(const Job& job) const;

  Walk walk;
  PartitionPlan partition;
  int64_t writer_rows = 0;  // how many rows of updates a thread sorts at a time
  Region wide_cells;
};

}  // namespace aicpu::lib_impl::scatter
