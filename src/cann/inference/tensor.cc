#include "aicpu/cann/exe_graph/runtime/tensor.h"

#include <new>
#include <optional>

namespace gert {
namespace {

std::optional<size_t> BytesOf(int64_t count, ge::DataType dtype) {
  const int64_t size = ge::GetSizeByDataType(dtype);
  // For a dtype that is narrower than a byte, CANN gives the size as 1000 plus its bits.
  const int64_t width = size > 1000 ? size - 1000 : size * CHAR_BIT;
  int64_t bits = 0;
  if (count < 0 || size < 0 || __builtin_mul_overflow(count, width, &bits)) return std::nullopt;
  return (static_cast<size_t>(bits) + CHAR_BIT - 1) / CHAR_BIT;
}

}  // namespace

size_t Tensor::GetSize() const { return BytesOf(GetShapeSize(), GetDataType()).value_or(0); }

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t count, ge::DataType dtype, size_t& total_size) {
  const std::optional<size_t> bytes = BytesOf(count, dtype);
  if (!bytes) return nullptr;
  total_size = sizeof(Tensor) + *bytes;
  auto buffer = std::make_unique<uint8_t[]>(total_size);
  auto* tensor = new (buffer.get()) Tensor;
  tensor->SetDataType(dtype);
  tensor->SetData({nullptr, nullptr, *bytes, kFollowing});
  return buffer;
}

}  // namespace gert
