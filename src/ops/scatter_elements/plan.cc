#include "ops/scatter_elements/plan.h"

#include "ops/copy_view.h"
#include "ops/indexed/scans.h"

namespace aicpu::lib_impl::scatter {
namespace {

auto Choose(const Problem& problem, const Machine& machine, const Budget& budget) {
  return Cheapest<Direct, Planes, Strips, Bands, Buckets, Transposed, Sorted, Copies, Windows, Plain>(
      Estimates(problem, machine), machine, budget);
}

Budget BudgetFor(const Scatter& scatter, const Call& call) {
  constexpr int64_t kBytesPerWideCell = 32;
  constexpr int64_t kBytesPerEdge = 2 * sizeof(int32_t) + Buckets::kMostWeightBytes;
  const bool wide = AccumulatorFor(scatter[kY].dtype, scatter.reduction).wide;
  const Operand& y = scatter[kY];
  const int64_t to_sort_edges = scatter.gather ? kBytesPerEdge * scatter[kIndices].dims[scatter.axis] : 0;
  const int64_t scratch = 2 * y.bytes + (wide ? kBytesPerWideCell * y.elements : 0) + to_sort_edges;
  return BudgetOf(call, std::max(scatter[kIndices].elements, y.elements), scratch);
}

// Whether a strategy can copy the data tile by tile. It cannot if the indices miss some cells, or if data's layout
// differs from y's. Then all of data is copied first, and the scatter is done in place.
bool CanCopyAsItGoes(const Scatter& scatter) {
  const Operand& data = scatter[kData];
  const Operand& indices = scatter[kIndices];
  const Operand& y = scatter[kY];
  const bool reaches_all = indices.elements / indices.dims[scatter.axis] == y.elements / y.dims[scatter.axis];
  return reaches_all && ((data.dense() && y.dense()) || LieAlike(y, data));
}

bool ChooseAndRun(const Scatter& scatter, const Call& call, const Budget& budget, Problem& problem) {
  const Machine& machine = call.machine();
  StudyOrder(scatter[kIndices], machine, budget, problem);
  if (scatter.check_first && !IndicesAreInRange(scatter, problem, machine, budget)) return false;
  const auto chosen = Choose(problem, machine, budget);
  const Scratch scratch(PlanOf(chosen).scratch, call.host());
  LogPlan(PlanOf(chosen));
  if (problem.in_place) CopyOnly(scatter[kY], scatter[kData], call);
  return std::visit([&](const auto& plan) { return plan.Run({scatter, problem, machine, scratch}); }, chosen);
}

// Runs Bands without the scan that would show the indices to be sorted. If it is false, the call is still to be made.
[[gnu::noinline]] bool TryAsSorted(const Scatter& scatter, const Call& call, const Budget& budget, Problem& problem) {
  problem.sorted = true;  // until StudyOrder looks
  const auto chosen = Choose(problem, call.machine(), budget);
  const Bands* const bands = std::get_if<Bands>(&chosen);
  if (bands == nullptr) return false;
  const Scratch scratch(bands->scratch, call.host());
  if (!bands->Run({scatter, problem, call.machine(), scratch})) return false;
  LogPlan(*bands);
  return true;
}

// ChooseAndRun for large indices whose rows seem to hold one value each. It is not inlined, as its frame is large.
[[gnu::noinline]] bool ListRowsAndRun(Scatter scatter, const Call& call, const Budget& budget, Problem& problem,
                                      int64_t bytes) {
  ScratchLayout layout;
  const Region region = layout.Add(bytes);
  const Scratch list(layout, call.host());
  Operand indices = scatter[kIndices];
  Shape strides(indices.dims);
  if (FindConstantRows(indices, call.machine(), budget, list.At(region), problem)) {
    for (int64_t dim = 0; dim < indices.rank(); ++dim) strides[dim] = dim == scatter.axis ? 1 : 0;
    indices.data = list.At(region);
    indices.strides = strides.dims();
    scatter.tensors[kIndices] = &indices;
  }
  return ChooseAndRun(scatter, call, budget, problem);
}

}  // namespace

bool PlanAndRun(const Scatter& scatter, const Call& call) {
  Budget budget = BudgetFor(scatter, call);
  Problem problem(scatter, scatter[kData].data == scatter[kY].data || !CanCopyAsItGoes(scatter));
  if (Bands::IsWorthTrying(scatter, problem) && TryAsSorted(scatter, call, budget, problem)) return true;
  const int64_t list_bytes = BytesToListRows(problem, call.machine(), budget);
  budget.scratch -= list_bytes;
  if (RowsSeemConstant(scatter[kIndices], problem)) {
    if (list_bytes > 0) return ListRowsAndRun(scatter, call, budget, problem, list_bytes);
    FindConstantRows(scatter[kIndices], call.machine(), budget, /*list=*/nullptr, problem);
  }
  return ChooseAndRun(scatter, call, budget, problem);
}

int64_t MostScratch(const Scatter& scatter, const Call& call) {
  if (Plain::IsSmall(scatter)) return 0;
  int64_t most = 0;
  const auto consider = [&](bool in_place) {
    const Problem unstudied(scatter, in_place);
    Budget budget = BudgetFor(scatter, call);
    const int64_t list = BytesToListRows(unstudied, call.machine(), budget);
    budget.scratch -= list;
    ForEachPossibleStudy(unstudied, list > 0, [&](const Problem& problem) {
      most = std::max(most, list + PlanOf(Choose(problem, call.machine(), budget)).scratch.taken());
    });
  };
  const void* const data = scatter[kData].data;
  const void* const y = scatter[kY].data;
  const bool placed = data != nullptr && y != nullptr;
  const bool apart = CanCopyAsItGoes(scatter) && (!placed || data != y);
  if (apart) consider(/*in_place=*/false);
  if (!apart || !placed) consider(/*in_place=*/true);
  return most;
}

void CopyOnly(const Operand& y, const Operand& data, const Call& call) {
  if (y.elements == 0 || y.data == data.data) return;
  const Machine& machine = call.machine();
  CopyView(y, data, machine,
           TeamFor(machine.PassTime(2.5 * y.bytes, 2 * y.bytes), machine, call.BudgetFor(y.elements)));
}

}  // namespace aicpu::lib_impl::scatter
