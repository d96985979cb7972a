// A Mover moves each element of a block, converted as it promises, and writes no byte between them.
#include "simd/mover.h"

#include "support/harness.h"

namespace aicpu::test {
namespace {

using lib_impl::Mover;

// A matrix whose buffer ends at a guard page.
class MovedMatrix {
 public:
  // In rows or in columns, perhaps stepped, padded or reversed. One that is only read may be expanded.
  MovedMatrix(Random& random, DataType dtype, int64_t rows, int64_t columns, bool may_expand)
      : width_(GetSizeByDataType(dtype)) {
    const bool in_rows = !random.OneIn(3);
    const int64_t step = random.Pick<int64_t>({1, 1, 1, 1, 2, -1, may_expand ? 0 : 3});
    const int64_t length = (in_rows ? columns : rows) * std::abs(step);
    const int64_t pitch = (length + random.Pick<int64_t>({0, 0, 5})) * (random.OneIn(8) ? -1 : 1);
    row_step = in_rows ? pitch : step;
    column_step = in_rows ? step : pitch;
    const int64_t down = (rows - 1) * row_step, across = (columns - 1) * column_step;
    first_ = -std::min<int64_t>(down, 0) - std::min<int64_t>(across, 0);
    buffer.emplace((std::abs(down) + std::abs(across) + 1) * width_, AlignmentOf(dtype),
                   GuardedBuffer::Placement::kAtEnd);
  }

  // In elements, from the start of the buffer.
  int64_t IndexOf(int64_t row, int64_t column) const { return first_ + row * row_step + column * column_step; }
  uint8_t* origin() const { return buffer->data() + first_ * width_; }
  int64_t span() const { return static_cast<int64_t>(buffer->size()) / width_; }

  int64_t row_step;
  int64_t column_step;
  std::optional<GuardedBuffer> buffer;

 private:
  int64_t width_;
  int64_t first_;
};

// convert(from, i, to, k) sets element k of `to` from element i of `from`.
void ExpectMoves(const Mover& mover, DataType to_type, DataType from_type,
                 const std::function<void(const Value&, int64_t, Value&, int64_t)>& convert) {
  Random random(from_type);
  for (int i = 0; i < 150; ++i) {
    const int64_t columns = random.Size(i % 10 == 0 ? 9000 : 300), rows = random.Size(9000 / columns);
    const MovedMatrix from(random, from_type, rows, columns, /*may_expand=*/true);
    const MovedMatrix to(random, to_type, rows, columns, /*may_expand=*/false);
    const Value source = random.Values(from_type, {from.span()});
    std::memcpy(from.buffer->data(), source.bytes.data(), source.bytes.size());
    Value expected(to_type, {to.span()});
    std::memcpy(expected.bytes.data(), to.buffer->data(), expected.bytes.size());

    const lib_impl::Loop<2> outer{rows, {{to.row_step, from.row_step}}};
    const lib_impl::Loop<2> inner{columns, {{to.column_step, from.column_step}}};
    int64_t begin = 0, end = rows * columns;
    if (random.OneIn(2)) {
      mover.Move(to.origin(), from.origin(), outer, inner);
    } else {
      lib_impl::LoopNest<2> nest;
      nest.AddInnermost(outer);
      nest.AddInnermost(inner);
      end = random.Between(0, end);
      begin = random.Between(0, end);
      mover.Move(to.origin(), from.origin(), nest, begin, end);
    }
    for (int64_t k = begin; k < end; ++k) {
      convert(source, from.IndexOf(k / columns, k % columns), expected, to.IndexOf(k / columns, k % columns));
    }
    ASSERT_TRUE(BytesAre(to.buffer->data(), expected)) << "dtype " << from_type << ", case " << i;
    ASSERT_TRUE(to.buffer->SurroundingsAreIntact());
  }
}

TEST(Mover, CopiesElementsOfEachWidth) {
  for (DataType dtype : {DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_COMPLEX128}) {
    for (const NamedMachine& kind : {kZen, kSkylake}) {
      ExpectMoves(Mover::Copying(GetSizeByDataType(dtype), *kind.machine), dtype, dtype,
                  [](const Value& from, int64_t i, Value& to, int64_t k) {
                    std::memcpy(&to.bytes[k * to.width()], &from.bytes[i * to.width()], to.width());
                  });
    }
  }
}

TEST(Mover, WidensIntegersAndSaturatesUint64) {
  for (DataType dtype : kIntegerTypes) {
    ExpectMoves(Mover::Widening(dtype), DT_INT64, dtype, [](const Value& from, int64_t i, Value& to, int64_t k) {
      to.SetInt(k, from.dtype == DT_UINT64 && from.Int(i) < 0 ? INT64_MAX : from.Int(i));
    });
  }
}

TEST(Mover, WidensHalves) {
  const auto convert = [](const Value& from, int64_t i, Value& to, int64_t k) { to.SetReal(k, from.Real(i)); };
  for (DataType half : {DT_FLOAT16, DT_BFLOAT16}) {
    ExpectMoves(Mover::Widening(half), DT_FLOAT, half, convert);
  }
}

}  // namespace
}  // namespace aicpu::test
