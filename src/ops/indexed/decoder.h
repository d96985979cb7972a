// Turns blocks of indices, of any integer dtype and layout, into checked offsets. So the loops that use those offsets
// need to know no geometry.
#pragma once

#include "ops/indexed/block_reader.h"
#include "ops/indexed/index_range.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::scatter {

class IndexDecoder {
 public:
  struct Buffers {
    BlockReader::Buffers indices;
    BlockTable bases;
    BlockTable offsets;
  };

  IndexDecoder(DataType index_type, IndexRange range, const Machine& machine, Buffers& buffers)
      : index_type_(index_type),
        range_(range),
        reader_(InfoOf(index_type).width, machine, buffers.indices),
        buffers_(buffers) {}

  // From now on, the offset at each position of a block is its offset in `bases`, plus its row times `row_step`.
  void Aim(const BlockShape& indices, const BlockShape& bases, int64_t row_step);

  // From now on only so many rows are in range, and they are counted from `first_row`.
  void Narrow(int64_t first_row, int64_t length) {
    first_row_ = first_row;
    range_ = {length, /*wrap=*/0};
    decoded_ = nullptr;
  }

  // The offsets of the block whose first index is at `first`, or null if an index is out of range. They last until the
  // next call.
  const int64_t* Decode(const char* first, int64_t count);

  // The block's indices as they are, side by side as int32 or int64.
  Indices Read(const char* first, int64_t count) {
    return {reader_.converts() ? DT_INT64 : index_type_, reader_.Read(first, count)};
  }
  const BlockReader& reader() const { return reader_; }

 private:
  DataType index_type_;
  IndexRange range_;
  BlockReader reader_;
  Buffers& buffers_;
  int64_t first_row_ = 0;
  int64_t row_step_ = 0;
  // The block that the offsets are of. Expanded indices give the same block again and again.
  const char* decoded_ = nullptr;
  int64_t decoded_count_ = 0;
};

}  // namespace aicpu::lib_impl::scatter
