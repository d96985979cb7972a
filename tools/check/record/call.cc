#include "record/call.h"

#include <cstring>
#include <fstream>

#include "aicpu/kernel_utils.h"
#include "text.h"

namespace aicpu_check {
namespace {

using aicpu::Attribute;
using aicpu::CpuKernelUtils;

// A value to read into. CANN's handles and Attribute have no default constructor.
template <typename T>
T Blank() {
  if constexpr (std::is_same_v<T, aicpu::TensorShape>) {
    return *CpuKernelUtils::CreateTensorShape();
  } else if constexpr (std::is_same_v<T, Attribute>) {
    return {"", Attribute::Value()};
  } else {
    return {};
  }
}

// Reads a call from a file or writes it there. One class does both, so that each type lists its members once.
class Archive {
 public:
  Archive(const std::string& path, std::ios::openmode mode) : reading_(mode == std::ios::in) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
    file_.open(path, mode | std::ios::binary);
  }

  void Transfer(Call& call) {
    All(call.op, call.operands, call.buffers, call.attrs, call.cpus, call.status);
    file_.close();
  }

 private:
  template <typename... Members>
  void All(Members&... members) {
    (One(members), ...);
  }

  void One(Spec& spec) { All(spec.dtype, spec.dims); }
  void One(Buffer& buffer) { All(buffer.bytes, buffer.size_is_known, buffer.holds_input, buffer.overlaps); }
  void One(Operand& tensor) {
    All(tensor.name, tensor.is_output, tensor.spec, tensor.final_spec, tensor.format, tensor.unknown_rank,
        tensor.data_size, tensor.buffer, tensor.may_be_written);
  }
  void One(aicpu::TensorShape& shape) {
    Dims dims = shape.GetDimSizes();
    One(dims);
    shape.SetDimSizes(dims);
  }
  void One(Attribute& attr) {
    size_t kind = attr.value.index();
    All(attr.name, kind);
    ValueOfKind(attr.value, kind);
  }

  // Tries each kind of value in turn. A call with a tensor as an attribute is never saved.
  template <size_t Kind = 0>
  void ValueOfKind(Attribute::Value& value, size_t kind) {
    using T = std::variant_alternative_t<Kind, Attribute::Value>;
    if constexpr (!std::is_same_v<T, aicpu::Tensor> && !std::is_same_v<T, std::vector<aicpu::Tensor>>) {
      if (kind == Kind) return One(reading_ ? value.emplace<Kind>(Blank<T>()) : std::get<Kind>(value));
    }
    if constexpr (Kind + 1 < std::variant_size_v<Attribute::Value>) ValueOfKind<Kind + 1>(value, kind);
  }

  void One(std::string& text) {
    size_t size = text.size();
    One(size);
    text.resize(size);
    Bytes(text.data(), size);
  }
  template <typename T>
  void One(std::vector<T>& items) {
    size_t size = items.size();
    One(size);
    for (size_t i = 0; i < size; ++i) {
      T item = reading_ ? Blank<T>() : T(items[i]);
      One(item);
      if (reading_) items.push_back(std::move(item));
    }
  }
  template <typename Scalar>
  void One(Scalar& value) {
    Bytes(reinterpret_cast<char*>(&value), sizeof value);
  }

  void Bytes(char* data, std::streamsize size) {
    if (reading_) {
      file_.read(data, size);
    } else {
      file_.write(data, size);
    }
  }

  bool reading_;
  std::fstream file_;
};

}  // namespace

int64_t Spec::elements() const {
  if (std::any_of(dims.begin(), dims.end(), [](int64_t dim) { return dim < 0; })) return -1;
  if (std::count(dims.begin(), dims.end(), 0) > 0) return 0;
  int64_t product = 1;
  for (const int64_t dim : dims) {
    if (__builtin_mul_overflow(product, dim, &product)) return -1;
  }
  return product;
}

int64_t Spec::bytes() const { return Spec{dtype, {elements(), width()}}.elements(); }

bool Spec::AdmitsDims(const Dims& actual) const {
  const auto admits = [](int64_t dim, int64_t actual_dim) { return dim < 0 || dim == actual_dim; };
  return dims == kUnknownRank || std::equal(dims.begin(), dims.end(), actual.begin(), actual.end(), admits);
}

void Buffer::CopyTo(char* place) const {
  const int64_t step = copies == 1 ? size() : block;
  for (size_t from = 0; from < bytes.size(); from += step, place += step * copies) {
    std::memcpy(place, &bytes[from], step);
    for (int64_t done = 1; done < copies; done *= 2) {
      std::memcpy(place + done * step, place, std::min(done, copies - done) * step);
    }
  }
}

bool Operand::is_integer() const {
  using namespace aicpu;  // NOLINT(google-build-using-namespace)
  constexpr DataType kIntegers[] = {DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64};
  return std::count(std::begin(kIntegers), std::end(kIntegers), spec.dtype) > 0;
}

int Call::input_count() const {
  return std::count_if(operands.begin(), operands.end(), [](const Operand& tensor) { return !tensor.is_output; });
}

std::string Call::Label(int operand) const {
  const Operand& tensor = operands[operand];
  const std::string place = tensor.is_output ? Text("output ", operand - input_count()) : Text("input ", operand);
  return tensor.name.empty() ? place : Text(place, " (", tensor.name, ")");
}

int64_t Call::BytesOf(int operand) const {
  const Operand& tensor = operands[operand];
  return tensor.buffer < 0 ? 0 : std::clamp<int64_t>(tensor.final_spec.bytes(), 0, buffers[tensor.buffer].size());
}

bool Call::MayBeWritten(int buffer) const {
  return AnyOperand([&](auto& tensor) { return tensor.buffer == buffer && tensor.may_be_written; });
}

// As for a shape rule: tensors beyond the required ones go to the dynamic ports in equal shares, or else to the
// optional ports in order. A tensor with a later port's name skips the optional ports before that one.
const Schema::Port* Call::PortOf(int operand) const {
  const Schema* schema = aicpu::FindSchema(op);
  if (schema == nullptr) return nullptr;
  const bool is_output = operands[operand].is_output;
  const std::vector<Schema::Port>& ports = is_output ? schema->outputs : schema->inputs;
  const auto count = [&](Schema::Arity arity) -> int {
    return std::count_if(ports.begin(), ports.end(), [&](auto& port) { return port.arity == arity; });
  };
  const int dynamic = count(Schema::Arity::kDynamic);
  int next = is_output ? input_count() : 0;
  int spare = std::max((is_output ? size() : input_count()) - next - count(Schema::Arity::kOne), 0);
  for (auto port = ports.begin(); port != ports.end(); ++port) {
    const auto has_next_name = [&](auto& later) { return later.name == operands[next].name; };
    if (port->arity == Schema::Arity::kOne) {
      ++next;
    } else if (port->arity == Schema::Arity::kDynamic) {
      next += spare / dynamic;
    } else if (dynamic == 0 && spare > 0 && std::none_of(port + 1, ports.end(), has_next_name)) {
      ++next;
      --spare;
    }
    if (operand < next) return &*port;
  }
  return nullptr;
}

std::shared_ptr<aicpu::NodeDef> Call::MakeNode(const std::vector<char*>& addresses) const {
  std::shared_ptr<aicpu::NodeDef> node = CpuKernelUtils::CreateNodeDef();
  node->SetOpType(op);
  for (const Attribute& attr : attrs) node->AddAttrs(attr.name, aicpu::MakeAttrValue(attr.value).get());
  for (const Operand& tensor : operands) {
    const std::shared_ptr<aicpu::Tensor> added = tensor.is_output ? node->AddOutputs() : node->AddInputs();
    CpuKernelUtils::SetTensorName(tensor.name, added);
    added->SetDataType(tensor.spec.dtype);
    added->SetData(tensor.buffer < 0 ? nullptr : addresses[tensor.buffer]);
    added->SetDataSize(tensor.data_size);
    added->GetTensorShape()->SetDimSizes(tensor.spec.dims);
    added->GetTensorShape()->SetFormat(tensor.format);
    added->GetTensorShape()->SetUnknownRank(tensor.unknown_rank);
  }
  return node;
}

void Call::Save(const std::string& path) { Archive(path, std::ios::out).Transfer(*this); }

Call Call::Load(const std::string& path) {
  Call call;
  Archive(path, std::ios::in).Transfer(call);
  return call;
}

}  // namespace aicpu_check
