// The strategies of InvertPermutation. Each sets y[x[i]] = i, and returns whether x is a permutation of [0, n).
//
// A hole is a cell of y that no value has reached. Values in range that leave no hole can have no duplicate, so
// most of the fast strategies look for holes once, after they have placed all the values.
#pragma once

#include <array>

#include "ops/strategy_set.h"

namespace aicpu::lib_impl::invert_permutation {

// Where the neighbours in x land in y, by a few samples. That decides the order in which they are best placed.
enum class Spread {
  kNear,        // within the first-level cache
  kTransposed,  // apart, but x[i + period] lands beside x[i]
  kCrowded,     // the same, a multiple of so large a power of two apart that their lines evict each other
  kApart,       // further than kNear, but often in a line that a core still has
  kFar,         // each in a cache line of its own, over much of y or more than a core keeps
};

struct Problem {
  const Operand& x;
  const Operand& y;
  Spread spread = Spread::kNear;
  int64_t period = 0;    // for kTransposed and kCrowded
  bool in_runs = false;  // x mostly counts up or down by 1, for long stretches

  int64_t size() const { return x.elements; }
};

// The problem, with what a few samples of x show.
Problem Sample(const Operand& x, const Operand& y, const Caches& caches);

// One value at a time. It refuses the first bad value, where the other strategies only return false.
struct Plain : Plan {
  static constexpr const char* kName = "plain";
  static constexpr int64_t kMostUnplanned = 256;
  static std::optional<Plain> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  static bool Run(const Problem& p);
};

// Fills y with holes, places the values there in the order of x, and looks for a hole.
struct Direct : Plan {
  static constexpr const char* kName = "direct";
  static std::optional<Direct> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;
};

// Like Direct, but it takes a transposition down the columns of x, which fills a cache line of y at one go.
struct Columns : Plan {
  static constexpr const char* kName = "columns";
  static std::optional<Columns> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;
};

// Like Direct, but it keeps the holes in a byte for each cell, which spares y two of its three passes.
struct Marked : Plan {
  static constexpr const char* kName = "marked";
  static std::optional<Marked> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;

  Region marks = {};
};

// Lists the runs in which x counts up or down by 1. If those tile y, it writes them there, and so needs no holes. If
// there are too many after all, it does as Direct.
struct Runs : Plan {
  static constexpr const char* kName = "runs";
  static constexpr int64_t kLeastMeanLength = 128;
  static std::optional<Runs> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;

  // The cells [begin, end) of y count from `first`, in steps of `direction`.
  struct Stretch {
    int64_t begin;
    int64_t end;
    int64_t first;
    int64_t direction;
  };

  int64_t capacity = 0;
  Region stretches = {};
};

// Each thread places its share of the values in an int32 copy of y of its own, and the copies are merged.
struct Copies : Plan {
  static constexpr const char* kName = "copies";
  static std::optional<Copies> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;

  static constexpr int kMaxCopies = 3;  // merging more costs what they save
  using Sources = std::array<const int32_t*, kMaxCopies>;

  Region copies;
};

// Each thread owns a part of y, and picks the values for it from all of x. So no cache line passes between cores.
struct Owners : Plan {
  static constexpr const char* kName = "owners";
  static std::optional<Owners> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;

  // A value that was picked from a block of x: its position in the block, and above that its cell in the part.
  using Entry = uint32_t;
  static constexpr int kPositionBits = 8;
  static constexpr int64_t kBlock = 1 << kPositionBits;
};

// Sorts each segment of x by the cache-sized window of y that its values land in, then writes one window at a time.
struct Windows : Plan {
  static constexpr const char* kName = "windows";
  static std::optional<Windows> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;

  int shift = 0;         // a window has 2^shift cells
  int64_t capacity = 0;  // how many entries of one segment a window is expected to get at most
  Region entries;        // each window's list, unless y holds them
  Region turns;          // a row for each segment: where it begins in x, and where its entries end in each list
  Region buckets;        // for each thread, where each window's entries begin and end in its buffer
  Region buffers;        // for each thread, the entries of one segment or the cells of one window
};

using Strategies = StrategySet<Plain, Direct, Columns, Marked, Runs, Copies, Owners, Windows>;

}  // namespace aicpu::lib_impl::invert_permutation
