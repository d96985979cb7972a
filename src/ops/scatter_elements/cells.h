#pragma once

#include "ops/scatter_elements/problem.h"
#include "ops/slots.h"

namespace aicpu::lib_impl::scatter_elements {

// All of the data as cells, for strategies that cannot work a tile at a time. They are y itself, unless halves are
// summed: then they are a float32 copy.
class AllCells {
 public:
  AllCells(const Problem& problem, const Team& updaters);

  char* At(int64_t offset) const { return cells_ + offset * problem_.cell_bytes(); }

  // Makes y the result.
  void Finish() const;

 private:
  const Problem& problem_;
  Team copiers_;
  Slots wide_;
  char* cells_;
};

// y = data.
void CopyData(const Operand& data, const Operand& y, const Team& workers);

}  // namespace aicpu::lib_impl::scatter_elements
