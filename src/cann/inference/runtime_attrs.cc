// Shape rules read an attribute by casting a pointer to its bytes. This file lays those bytes out as CANN does.
#include "aicpu/cann/exe_graph/runtime/runtime_attrs.h"

#include "aicpu/schema.h"
#include "conversions.h"

namespace gert {
namespace {

using Bytes = std::vector<char>;

template <typename T>
void Put(Bytes& bytes, const T& value) {
  const auto* first = reinterpret_cast<const char*>(&value);
  bytes.insert(bytes.end(), first, first + sizeof(T));
}

void Put(Bytes& bytes, const std::string& text) {
  bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
}

// A list is laid out as a ContinuousVector: its capacity and size, and then its items.
template <typename T>
void Put(Bytes& bytes, const std::vector<T>& items) {
  Put(bytes, std::array<size_t, 2>{items.size(), items.size()});
  for (const T& item : items) Put(bytes, item);
}

// A list of lists is laid out as a ContinuousVectorVector: a list of the rows' offsets, and then the rows.
void Put(Bytes& bytes, const std::vector<std::vector<int64_t>>& rows) {
  std::vector<size_t> offsets;
  size_t offset = sizeof(ContinuousVector) + rows.size() * sizeof(size_t);
  for (const auto& row : rows) {
    offsets.push_back(offset);
    offset += sizeof(ContinuousVector) + row.size() * sizeof(int64_t);
  }
  Put(bytes, offsets);
  for (const auto& row : rows) Put(bytes, row);
}

void Put(Bytes& bytes, const aicpu::Tensor& tensor) { Put(bytes, aicpu::lib_impl::ToGert(tensor)); }

// No proto can declare an attribute of these kinds, so they take no bytes.
void Put(Bytes& /*bytes*/, std::monostate /*empty*/) {}
void Put(Bytes& /*bytes*/, const aicpu::TensorShape& /*shape*/) {}
void Put(Bytes& /*bytes*/, const std::vector<aicpu::TensorShape>& /*shapes*/) {}
void Put(Bytes& /*bytes*/, const std::vector<aicpu::Tensor>& /*tensors*/) {}

}  // namespace

void RuntimeAttrs::Append(const aicpu::AttrValue& value) {
  Bytes bytes;
  std::visit([&](const auto& held) { Put(bytes, held); }, ValueOf(value));
  // With zeros after it, a number that is read as a wider one keeps its value, and one that is read as a list is empty.
  bytes.resize(std::max(bytes.size(), sizeof(ContinuousVector)));
  values_.push_back(std::move(bytes));
}

}  // namespace gert
