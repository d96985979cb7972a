// Work is estimated in bytes: as many as a core moves through its cache in the same time.
#include "ops/scatter_elements/plan.h"

#include <bitset>

#include "ops/scatter_elements/sort.h"
#include "ops/scatter_elements/walker.h"
#include "simd/transpose.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int64_t kUpdateCost = 32;
constexpr int64_t kRowCost = 64;           // beyond that of its bytes
constexpr int64_t kSortedRowCost = 200;    // with the sort
constexpr int64_t kLoneCellCost = 640;     // an update that is sorted, and finished as a row of its own
constexpr int64_t kStagedCellCost = 8;     // into a cached buffer and out again
constexpr int64_t kUncachedCellCost = 40;  // the same in fresh pages

// A narrower strip spends more time on set-up than on updates.
constexpr int64_t kLeastStripColumns = 32;
constexpr int64_t kStripMultiple = 16;  // whole vectors
// Threads that update narrower strips of y itself share too many of their cache lines.
constexpr int64_t kLeastSharedStripBytes = 8 * kCacheLine;
// An odd number of lines, so that the rows of a packed strip take all of a cache's sets in turn.
constexpr int64_t kOddStripBytes = 7 * kCacheLine;
// Beside twice the output, and some small buffers.
constexpr int64_t kScratchPerThread = kMiB * 7 / 8;

class Planner {
 public:
  Planner(const Problem& problem, const Machine& machine, const Budget& budget)
      : p_(problem), machine_(machine), caches_(machine.caches), budget_(budget) {}

  Plan Choose() {
    plan_.by_rows = by_rows_;
    if (budget_.thrifty()) return Thrifty();
    if (p_.lanes != Lanes::kApart) return Tiles(1, LanesInTile(), team_);
    if (p_.accumulates() && WorthSortingUpdates()) return Sorted();
    if (RowsCrowdCacheSets()) return Tiles(1, kOddStripBytes / p_.cell_bytes(), team_);
    const bool cached = plane_bytes_ <= caches_.own;
    const bool enough_planes = IsEnough(planes_);
    if (cached && enough_planes) return Planes();
    if (const Team team = TeamForCopies(); team.count() > 1) return Copies(team);
    if (by_rows_ && !p_.accumulates()) return ByRows();
    // A cached plane is cut only for threads, which must gain more on the updates than strips lose on copies.
    const Team cutters = cached ? team_.Limit((update_work_ - copy_work_) / (2 * kBytesPerThread)) : team_;
    if (cached && cutters.count() <= planes_) return Planes();
    // Whole rows are prefetched ahead, so the last cache serves them as well as a strip would.
    const bool needs_strips = !by_rows_ || plane_bytes_ > caches_.share;
    if (const int64_t columns = needs_strips ? CachedStripColumns(cutters) : 0) return Tiles(1, columns, team_);
    for (Team team = team_; WorthWindows(); team = team.Limit(team.count() / 2)) {
      if (const int64_t rows = WriterRows(team); rows > 0) return Windows(rows, team);
      if (team.count() == 1) break;
    }
    if (enough_planes && plane_bytes_ <= caches_.share) return Planes();
    if (!p_.accumulates()) return Direct();
    const int64_t strips = std::clamp<int64_t>(columns_ / kLeastStripColumns, 1, CeilDiv(team_.count(), planes_));
    return Tiles(1, CeilDiv(columns_, strips), team_);
  }

 private:
  // Only cells that accumulate cannot do without scratch: they need a narrow strip, or else the updates in order.
  Plan Thrifty() {
    if (!p_.accumulates()) return by_rows_ ? Rows() : Direct();
    const int64_t columns = budget_.Shrunk(std::min(columns_, kLeastStripColumns));
    const bool sorts = CanSort() && SortedRows::Bytes(p_.rows.size, 1) < p_.length * columns * state_bytes_;
    return sorts ? Sorted() : Tiles(1, columns, team_);
  }

  // As many as fill the first-level cache, or else a line of each row, if the team still has enough tiles.
  int64_t LanesInTile() const {
    const int64_t lane_bytes = p_.length * p_.cell_bytes();
    const int64_t least = kLeastTransposedRow / p_.cell_bytes();
    const int64_t fitting =
        std::max(caches_.first_level / 2 / lane_bytes, std::min(2 * least, caches_.own / lane_bytes));
    const int64_t shared = CeilDiv(columns_, CeilDiv(team_.count(), planes_));
    return std::min(columns_, std::max(RoundDown(std::min(fitting, shared), least), least));
  }

  Plan ByRows() {
    // Long rows are copied and updated a strip at a time, unless the updates are too few to repay a copy in pieces.
    constexpr int64_t kMostCellsPerUpdate = 8;
    const int64_t columns = p_.in_place || updates_ * kMostCellsPerUpdate < cells_ ? 0 : CachedStripColumns(team_);
    if (columns * p_.cell_bytes() >= kLongRunBytes) return Tiles(1, columns, team_);
    // Forgetting the old values would be a second pass over rows that are not cached.
    const bool forgets_far = !p_.include_self && plane_bytes_ > caches_.share && row_bytes_ >= 2 * kCacheLine;
    return forgets_far && CanSort() && SortFits(1) ? Sorted() : Rows();
  }

  // As the updates go along the columns, a line of each row would stay in the first-level cache. But rows that lie
  // about a multiple of 1 KiB apart have only a few of its sets, and evict each other.
  bool RowsCrowdCacheSets() const {
    constexpr int64_t kWays = 8;
    constexpr int kSets = 64;
    // Packing is not repaid by narrower planes, by fewer updates, or by wider cells, of which a line has few.
    constexpr int64_t kLeastColumns = 1024;
    if (by_rows_ || p_.length > kSets * kWays || columns_ < kLeastColumns || 4 * updates_ < cells_ ||
        p_.cell_bytes() > 4)
      return false;
    const uint64_t pitch = p_.accumulates() ? row_bytes_ : Magnitude(p_.rows.step[kY]) * p_.width;
    std::bitset<kSets> taken;
    for (int64_t row = 0; row < p_.length; ++row) taken.set(row * pitch / kCacheLine % kSets);
    return p_.length >= 3 * kWays * static_cast<int64_t>(taken.count());
  }

  // Whether so many equal units keep the team busy.
  bool IsEnough(int64_t units) const { return units % team_.count() == 0 || units >= 2 * team_.count(); }

  bool CanSort() const { return CeilLog2(p_.length) + CeilLog2(p_.rows.size) < 64 && p_.rows.size < kMostUpdates; }

  // Cells that accumulate are either all staged, or met one row at a time, in the order of the sorted updates.
  bool WorthSortingUpdates() const {
    if (!CanSort() || !SortFits(1)) return false;
    const int64_t strip_bytes = p_.length * std::min(columns_, kLeastStripColumns) * state_bytes_;
    const bool in_windows = WorthWindows() && WriterRows(Team()) > 0;
    const bool cached = strip_bytes <= (by_rows_ ? caches_.share : 2 * caches_.own) || in_windows;
    const int64_t cell_cost = cached ? kStagedCellCost : kUncachedCellCost / (strip_bytes <= caches_.share ? 2 : 1);
    const int64_t passes = 1 + (p_.counted() ? 1 : 0) + (p_.include_self ? 0 : 1);
    const int64_t staged = cells_ * cell_cost * (p_.counted() && !by_rows_ ? 3 : 1) +
                           passes * (by_rows_ ? updates_ / columns_ * kRowCost : updates_ * kUpdateCost);
    return SortedWork() + (p_.in_place ? 0 : 2 * y_bytes_) < staged;
  }

  // Whether so many planes can be sorted at once, within the limit on scratch memory.
  bool SortFits(int64_t planes) const {
    return p_.rows.size <= std::max(2 * y_bytes_ / planes, kMiB / 2) / SortedRows::kBytesPerRow;
  }

  int64_t SortedWork() const { return by_rows_ ? updates_ / columns_ * kSortedRowCost : updates_ * kLoneCellCost; }

  // How many threads can update y itself at once.
  int64_t DirectThreads() const { return direct_groups_ * std::max<int64_t>(columns_ / least_shared_columns_, 1); }

  // Where the planes and strips are too few for the team, and the cells few beside their updates.
  Team TeamForCopies() const {
    constexpr int64_t kUpdatesPerCell = 2;  // for each copy
    const bool extreme = p_.reduction == Reduction::kMin || p_.reduction == Reduction::kMax;
    const bool exact =
        p_.dtype != DT_BOOL && (extreme || (kIntegerTypes.Has(p_.dtype) && p_.reduction != Reduction::kNone));
    if (!exact || p_.counted() || !p_.include_self || !p_.HasDensePlanes(kY) || plane_bytes_ > caches_.share ||
        planes_ * std::max<int64_t>(by_rows_ ? 1 : columns_ / kLeastStripColumns, 1) >= team_.count()) {
      return {};
    }
    const Team team =
        team_.Limit(std::min(p_.rows.size / (kUpdatesPerCell * p_.length), update_work_ / planes_ / kBytesPerThread));
    return team.Limit(plane_bytes_ <= kScratchPerThread ? team.count() : 1 + 2 * planes_);
  }

  // Cuts each plane into equal strips: none wider than `widest`, and enough for the team unless narrower than
  // `narrowest`.
  int64_t StripColumns(const Team& team, int64_t narrowest, int64_t widest) const {
    const int64_t fewest = CeilDiv(columns_, widest);
    const int64_t strips =
        std::max(fewest, std::min(RoundUp(fewest, CeilDiv(team.count(), planes_)), columns_ / narrowest));
    return std::min(columns_, RoundUp(CeilDiv(columns_, strips), kStripMultiple));
  }

  // The width of strips that stay in cache, or 0 if they do not pay.
  int64_t CachedStripColumns(const Team& team) const {
    const int64_t column_bytes = p_.length * state_bytes_;
    if (columns_ < kLeastStripColumns || kLeastStripColumns * column_bytes > caches_.share) return 0;
    // Each row of a strip costs a page walk, so a wider strip is worth spilling from a small second-level cache.
    const int64_t fitting = std::max(RoundDown(2 * caches_.own / column_bytes, kStripMultiple), kLeastStripColumns);
    // Where long rows fit, a strip need be no wider than they, or than the first-level cache.
    const int64_t long_row = kLongRunBytes / p_.cell_bytes();
    const int64_t widest = std::min(fitting, std::max(2 * long_row, caches_.first_level / column_bytes));
    const int64_t columns = StripColumns(team, kLeastStripColumns, widest);
    if (columns == columns_) return 0;
    if (p_.accumulates() || columns >= long_row) return columns;
    // Short rows are packed, which takes many updates to repay. If those stay close together, it only serves threads.
    const bool costs_more = p_.in_place || columns * column_bytes > 3 * caches_.own;
    if (updates_ * (costs_more ? 2 : 8) < cells_) return 0;
    const bool for_threads = plane_bytes_ <= caches_.own || team.count() > 2 * DirectThreads();
    // Where misses overlap, the last cache serves a plane as well as it does a strip that spills from the core's own.
    const bool served =
        !machine_.store_misses_queue_up && plane_bytes_ <= caches_.share && columns * column_bytes > caches_.own;
    return for_threads || !(p_.nearby || served) ? columns : 0;
  }

  // Windows pay where updates would miss every cache. Within the last cache they add work, which idle threads can take.
  bool WorthWindows() const {
    constexpr int64_t kLeastUpdates = 32 * kKiB;  // in a plane; with fewer, the set-up costs more than it saves
    const bool possible = p_.include_self && !p_.counted() && !by_rows_ && p_.HasDensePlanes(kY) &&
                          p_.plane_cells() <= PartitionPlan::kMaxCells;
    const bool idle_threads = team_.count() >= DirectThreads() * (machine_.last_cache_is_slow ? 2 : 4);
    return possible && plane_bytes_ > (idle_threads ? caches_.share : caches_.last) &&
           updates_ / planes_ >= kLeastUpdates && !p_.nearby;
  }

  int64_t WideWindowBytes() const {
    return p_.widened() ? PartitionPlan::WindowCells(p_.plane_cells(), p_.cell_bytes(), caches_) * p_.cell_bytes() : 0;
  }

  // How many rows each of the team may sort by window at a time, in scratch of twice the output; 0 if none.
  int64_t WriterRows(const Team& team) const {
    const int64_t bytes = 2 * y_bytes_ / team.count() - WideWindowBytes();
    const int64_t most_rows = PartitionPlan::CapacityOf(bytes, p_.cell_bytes()) / columns_;
    if (most_rows < 1) return 0;
    const int64_t rounds = CeilDiv(p_.rows.size, most_rows * team.count());
    // Wide cells are rounded when they leave their window, so they get only one round.
    return p_.widened() && rounds > 1 ? 0 : CeilDiv(p_.rows.size, rounds * team.count());
  }

  // The buffer that streaming needs costs a copy, so this starts later than in ops that write in order.
  bool WorthStreaming() const {
    const int64_t traffic = 2 * y_bytes_ + updates_ * (p_.width + (by_rows_ ? 0 : InfoOf(p_.index_type).width));
    return !p_.accumulates() && !p_.in_place && p_.lanes == Lanes::kApart && p_.HasDensePlanes(kY) &&
           traffic > 2 * caches_.last && machine_.StreamingPays(team_.count());
  }

  // Small planes go in groups that stay in the first-level cache, as long as that leaves enough groups to share out.
  int64_t GroupOfPlanes() const {
    constexpr int64_t kGroupsPerThread = 8;
    // Copying a group as short as the read-ahead prefetches all of the next, so memory never waits for the updates.
    const int64_t fitting = (WorthStreaming() ? kReadAhead : caches_.first_level / 2) / plane_bytes_;
    return std::max<int64_t>(
        std::min(fitting, team_.count() == 1 ? planes_ : planes_ / (kGroupsPerThread * team_.count())), 1);
  }

  Plan Planes() {
    return Tiles(std::max(GroupOfPlanes(), std::min(least_group_, caches_.own / plane_bytes_)), columns_, team_);
  }

  Plan Tiles(int64_t planes, int64_t columns, const Team& team) {
    const int64_t tile_cells = planes * p_.length * columns;
    const bool cached = tile_cells * state_bytes_ <= caches_.own;
    const bool short_rows = columns < columns_ && columns * p_.cell_bytes() < kLongRunBytes;
    const bool buffered = p_.accumulates() || (p_.lanes == Lanes::kApart ? short_rows : p_.lanes == Lanes::kTransposed);
    const bool streamed = WorthStreaming() && (buffered || cached);
    // Buffers count against the limit on scratch memory.
    const int64_t allowed = 2 * y_bytes_ + cells_ * (state_bytes_ - p_.cell_bytes()) + team.count() * kScratchPerThread;
    Cut(planes, columns, buffered ? team.Limit(allowed / (tile_cells * state_bytes_)) : team);
    plan_.staged = streamed || buffered;
    if (plan_.staged) plan_.cells = plan_.scratch.Add(tile_cells * p_.cell_bytes(), plan_.team.count());
    if (p_.counted())
      plan_.counts =
          plan_.scratch.Add(tile_cells / (by_rows_ ? columns : 1) * int64_t{sizeof(int64_t)}, plan_.team.count());
    plan_.streams = streamed;
    return Finish(by_rows_ ? "row-tiles" : "tiles");
  }

  // Threads take strips of y itself. Other threads have just copied those cells, so they sit in other cores' caches,
  // and it takes more updates than usual to be worth a thread.
  Plan Direct() {
    const Team team = team_.Limit(update_work_ / (2 * kBytesPerThread));
    Cut(least_group_, StripColumns(team, least_shared_columns_, columns_), team);
    CopyFirst();
    return Finish("direct");
  }

  // Long rows are cut into strips first, which shares the work evenly even if all of it goes to one row. Beyond that,
  // threads own rows. Each of those reads all the indices, which must stay cheap beside its share of the updates.
  Plan Rows() {
    constexpr int64_t kBytesPerOwner = 16;
    const Team team = team_.Limit(update_work_ / (2 * kBytesPerThread));
    const int64_t per_plane = IsEnough(direct_groups_) ? 1 : CeilDiv(team.count(), direct_groups_);
    const int64_t strips = std::clamp<int64_t>(row_bytes_ / kLongRunBytes, 1, per_plane);
    plan_.owners = row_bytes_ < kCacheLine ? 1 : std::min(row_bytes_ / kBytesPerOwner, per_plane / strips);
    Cut(least_group_, std::min(columns_, RoundUp(CeilDiv(columns_, strips), kStripMultiple)), team);
    plan_.packs_indices = p_.rows_are_guessed && plan_.owners > 1 && planes_ == 1 && !budget_.thrifty() &&
                          p_.rows.size <= 2 * y_bytes_ / InfoOf(p_.index_type).width;
    if (plan_.packs_indices) plan_.packed_indices = plan_.scratch.Add(p_.rows.size * InfoOf(p_.index_type).width);
    CopyFirst();
    return Finish("rows");
  }

  Plan Windows(int64_t rows, const Team& team) {
    plan_.strategy = Strategy::kWindows;
    plan_.team = team;
    plan_.writer_rows = rows;
    plan_.partition = {p_.plane_cells(), p_.cell_bytes(), p_.cell_bytes(), team.count(),
                       rows * columns_,  caches_,         plan_.scratch};
    plan_.cells = plan_.scratch.Add(WideWindowBytes(), team.count());
    if (!p_.HasDensePlanes(kData)) CopyFirst();
    return Finish("windows");
  }

  Plan Sorted() {
    plan_.strategy = Strategy::kSorted;
    plan_.team = budget_.Take((SortedWork() + 2 * updates_ * p_.cell_bytes()) / kBytesPerThread);
    plan_.tile_columns = by_rows_ ? budget_.Shrunk(std::min(columns_, kLongRunBytes / 2)) : 1;
    plan_.shared_planes = planes_ * (by_rows_ ? 1 : columns_) < 2 * plan_.team.count() || !SortFits(plan_.team.count());
    const int threads = plan_.team.count();
    plan_.entries = plan_.scratch.Add(SortedRows::Bytes(p_.rows.size, plan_.shared_planes ? threads : 1),
                                      plan_.shared_planes ? 1 : threads);
    const int64_t row_bytes = plan_.tile_columns * p_.cell_bytes();
    const int64_t batch_bytes = budget_.Shrunk(2 * caches_.first_level);
    plan_.batch_rows = std::clamp<int64_t>(batch_bytes / row_bytes, 1, std::min(p_.length, BlockSize()));
    plan_.cells = plan_.scratch.Add(plan_.batch_rows * row_bytes, threads);
    CopyFirst();
    return Finish("sorted");
  }

  Plan Copies(const Team& team) {
    plan_.strategy = Strategy::kCopies;
    plan_.team = team;
    plan_.cells = plan_.scratch.Add(plane_bytes_, team.count() - 1);
    CopyFirst();
    plan_.copiers = plan_.copiers.Limit(y_bytes_ / plane_bytes_);
    return Finish("copies");
  }

  void Cut(int64_t planes, int64_t columns, const Team& team) {
    plan_.tile_planes = planes;
    plan_.tile_columns = columns;
    plan_.team = team.Limit(CeilDiv(planes_, planes) * CeilDiv(columns_, columns) * plan_.owners);
    // In place, no copy has just brought the cells into the cache.
    plan_.prefetch_cells =
        p_.reduction == Reduction::kNone &&
        ((!p_.nearby && machine_.WorthFetchingStores(p_.length * columns * p_.cell_bytes())) ||
         (p_.in_place && planes_ > 1 && y_bytes_ > caches_.own && machine_.WorthFetchingStores(y_bytes_)));
  }

  // An update to a line that another core has just written costs as much as copying several lines. So if the cells stay
  // in the cores' own caches and get many updates, only the threads that update them copy them.
  void CopyFirst() {
    constexpr int64_t kLinesPerUpdate = 16;
    const int64_t misses = by_rows_ ? updates_ / columns_ * CeilDiv(row_bytes_, 4 * kCacheLine) : updates_;
    const bool bounces = y_bytes_ <= 4 * caches_.own && misses * kLinesPerUpdate > y_bytes_ / kCacheLine;
    plan_.copy_first = !p_.in_place;
    plan_.copiers = TeamToCopy(y_bytes_, budget_).Limit(bounces ? plan_.team.count() : budget_.threads);
  }

  int64_t BlockSize() const {
    const int64_t usual = budget_.Shrunk(by_rows_ ? Walker::kRowBlock : Walker::kBlock, Walker::kLeastBlock);
    return std::min(usual, plan_.strategy == Strategy::kSorted ? p_.rows.size
                           : by_rows_                          ? updates_ / columns_
                                                               : updates_);
  }

  // Rows of updates with gaps are packed first: transposed if they lie across those of the cells, or else if their loop
  // gains more from vectors than that costs.
  void PlanToPackUpdates() {
    if (!by_rows_ || plan_.strategy != Strategy::kTiles || plan_.owners > 1 || budget_.thrifty() || IsSmall() ||
        (!plan_.staged && p_.columns.step[kY] != 1) || plan_.tile_columns * p_.width < kSquareBytes ||
        p_.columns.step[kUpdates] == 0 || p_.columns.step[kUpdates] == 1) {
      return;
    }
    const bool crosswise = p_.rows.step[kUpdates] == 1 && p_.width <= kWidestTransposed;
    const bool extreme = p_.reduction == Reduction::kMin || p_.reduction == Reduction::kMax;
    if (!crosswise && !extreme && !p_.widened()) return;
    const int64_t bytes = caches_.first_level / 2;
    const int64_t rows = std::min(plan_.block, p_.rows.size);
    const bool by_columns = Magnitude(p_.rows.step[kUpdates]) < Magnitude(p_.columns.step[kUpdates]);
    const int64_t row_bytes = by_columns ? std::max(kCacheLine, RoundDown(bytes / rows, kCacheLine)) : bytes;
    plan_.update_columns = std::min(plan_.tile_columns, row_bytes / p_.width);
    plan_.update_rows = by_columns ? rows : std::min(rows, bytes / (plan_.update_columns * p_.width));
    plan_.updates = plan_.scratch.Add(plan_.update_rows * plan_.update_columns * p_.width, plan_.team.count());
  }

  bool IsSmall() const { return updates_ <= Walker::kBlock; }

  Plan Finish(const char* name) {
    plan_.name = name;
    plan_.block = BlockSize();
    // A small call takes shorter blocks, if they then fit on the stack.
    const int64_t on_stack = Walker::BlockWithin(kStackScratch - plan_.scratch.bytes());
    if (IsSmall() && on_stack > 0 && plan_.strategy == Strategy::kTiles) plan_.block = std::min(plan_.block, on_stack);
    PlanToPackUpdates();
    plan_.buffers = plan_.scratch.Add(Walker::BufferBytes(plan_.block), plan_.team.count());
    return plan_;
  }

  // More than any call gets through, and few enough that no estimate overflows.
  static constexpr int64_t kMostUpdates = int64_t{1} << 48;

  const Problem& p_;
  const Machine& machine_;
  const Caches& caches_;
  const Budget& budget_;
  const int64_t planes_ = p_.planes.size();
  const int64_t columns_ = p_.columns.size;
  const int64_t cells_ = planes_ * p_.plane_cells();
  const int64_t updates_ = std::min(planes_ * p_.rows.size * columns_, kMostUpdates);
  const int64_t y_bytes_ = cells_ * p_.width;
  const int64_t row_bytes_ = columns_ * p_.cell_bytes();
  const int64_t least_shared_columns_ =
      CeilDiv(kLeastSharedStripBytes,
              std::clamp<uint64_t>(Magnitude(p_.columns.step[kY]), 1, kLeastSharedStripBytes) * p_.cell_bytes());
  // Planes that share cache lines go together.
  const int64_t least_group_ = std::min(p_.InterleavedPlanes(), CeilDiv(kLeastSharedStripBytes, row_bytes_));
  const int64_t direct_groups_ = CeilDiv(planes_, least_group_);
  const int64_t state_bytes_ = p_.cell_bytes() + (p_.counted() ? int64_t{sizeof(int64_t)} : 0);  // of a cell
  const int64_t plane_bytes_ = p_.plane_cells() * state_bytes_;
  const bool by_rows_ = p_.constant_rows();
  const bool in_vectors_ = (p_.accumulates() || p_.columns.step[kY] == 1) && Magnitude(p_.columns.step[kUpdates]) <= 1;
  // In place, a few updates to a large y all wait for memory.
  const int64_t slowdown_ = p_.in_place && y_bytes_ > caches_.share&& updates_ < cells_ ? 4 : 1;
  const int64_t update_work_ =
      slowdown_ *
      (by_rows_ ? updates_ / columns_ * (kRowCost + columns_ * (in_vectors_ ? 2 * p_.cell_bytes() : kUpdateCost / 2))
                : updates_ * kUpdateCost);
  const int64_t copy_work_ = p_.in_place && !p_.accumulates() ? 0 : 2 * y_bytes_;
  const Team team_ = budget_.Take((copy_work_ + update_work_) / kBytesPerThread);
  Plan plan_;
};

}  // namespace

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget) {
  return Planner(problem, machine, budget).Choose();
}

}  // namespace aicpu::lib_impl::scatter_elements
