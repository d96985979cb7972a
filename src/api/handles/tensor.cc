#include "aicpu/tensor.h"

#include "aicpu/logging.h"
#include "api/handles/state.h"
#include "base/text.h"

namespace aicpu {

using lib_impl::Access;

int GetSizeByDataType(DataType dtype) { return lib_impl::InfoOf(dtype).width; }

TensorShape::TensorShape(std::shared_ptr<State> state) : state_(std::move(state)) {}

TensorShape& TensorShape::operator=(const TensorShape& other) {
  if (this == &other) return *this;
  state_->revision.Advance();  // a context may have checked the old state
  state_ = other.state_;
  return *this;
}

std::vector<int64_t> TensorShape::GetDimSizes() const { return state_->dims; }
int32_t TensorShape::GetDims() const { return static_cast<int32_t>(state_->dims.size()); }
int64_t TensorShape::NumElements() const { return lib_impl::Dims(state_->dims).Product(); }
bool TensorShape::GetUnknownRank() const { return state_->unknown_rank; }
void TensorShape::SetUnknownRank(bool unknown) { state_->unknown_rank = unknown; }
Format TensorShape::GetFormat() const { return state_->format; }
void TensorShape::SetFormat(Format format) { state_->format = format; }

void TensorShape::SetDimSizes(const std::vector<int64_t>& dims) {
  if (dims == state_->dims) return;
  state_->revision.Advance();
  state_->dims = dims;
}

int64_t TensorShape::GetDimSize(int32_t index) const {
  if (index >= 0 && index < GetDims()) return state_->dims[index];
  // Only logged: kernels probe for dims and carry on, so this is not the cause of a later failure.
  WriteLog(LogLevel::kError, lib_impl::Text({"GetDimSize: a shape of rank ", GetDims(), " has no dim ", index}));
  return 0;
}

Tensor::Tensor(std::shared_ptr<State> state) : state_(std::move(state)) { state_->shape = Access::Make<TensorShape>(); }

Tensor& Tensor::operator=(const Tensor& other) {
  if (this == &other) return *this;
  state_->revision.Advance();  // a context may have checked the old state
  state_ = other.state_;
  return *this;
}

void* Tensor::GetData() const { return state_->data; }
void Tensor::SetData(void* data) { state_->data = data; }
DataType Tensor::GetDataType() const { return state_->dtype; }
uint64_t Tensor::GetDataSize() const { return state_->data_size; }
std::shared_ptr<TensorShape> Tensor::GetTensorShape() const { return state_->shape; }
int64_t Tensor::NumElements() const { return state_->shape->NumElements(); }

void Tensor::SetDataSize(uint64_t bytes) {
  if (bytes != state_->data_size) state_->revision.Advance();
  state_->data_size = bytes;
}

void Tensor::SetDataType(DataType dtype) {
  if (dtype != state_->dtype) state_->revision.Advance();
  state_->dtype = dtype;
}

bool Tensor::SetTensorShape(const TensorShape* shape) {
  if (shape == nullptr) return false;
  state_->shape->SetDimSizes(Access::StateOf(*shape).dims);
  state_->shape->SetFormat(shape->GetFormat());
  state_->shape->SetUnknownRank(shape->GetUnknownRank());
  return true;
}

int64_t Tensor::CalcDataSizeByShape() const {
  return lib_impl::Shape{NumElements(), GetSizeByDataType(state_->dtype)}.dims().Product();
}

}  // namespace aicpu
