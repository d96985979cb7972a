#include "call.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "aicpu/kernel_utils.h"
#include "aicpu/node_def.h"
#include "text.h"

namespace aicpu_check {
namespace {

using aicpu::lib_impl::AttrKind;

template <typename To, typename From>
std::vector<To> Converted(const std::vector<From>& items) {
  std::vector<To> result(items.size());
  std::transform(items.begin(), items.end(), result.begin(), [](From item) { return static_cast<To>(item); });
  return result;
}

aicpu::NodeDefBuilder& AddAttr(aicpu::NodeDefBuilder& node, const Attr& attr) {
  switch (attr.kind) {  // clang-format off
    case AttrKind::kInt: return node.Attr(attr.name, attr.ints[0][0]);
    case AttrKind::kBool: return node.Attr(attr.name, attr.ints[0][0] != 0);
    case AttrKind::kFloat: return node.Attr(attr.name, attr.floats[0]);
    case AttrKind::kString: return node.Attr(attr.name, attr.strings[0]);
    case AttrKind::kType: return node.Attr(attr.name, static_cast<aicpu::DataType>(attr.ints[0][0]));
    case AttrKind::kListInt: return node.Attr(attr.name, attr.ints[0]);
    case AttrKind::kListFloat: return node.Attr(attr.name, attr.floats);
    case AttrKind::kListBool: return node.Attr(attr.name, Converted<bool>(attr.ints[0]));
    case AttrKind::kListString: return node.Attr(attr.name, attr.strings);
    case AttrKind::kListType: return node.Attr(attr.name, Converted<aicpu::DataType>(attr.ints[0]));
    case AttrKind::kListListInt: return node.Attr(attr.name, attr.ints);
    case AttrKind::kShape: return node.Attr(attr.name, attr.ints[0], "shape");
    case AttrKind::kListShape: return node.Attr(attr.name, attr.ints, "shape_list");
    default: return node.Attr(attr.name, nullptr);
  }  // clang-format on
}

// Reads or writes, so that each type lists its members once.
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
  void One(Buffer& buffer) { All(buffer.bytes, buffer.bounded, buffer.is_read, buffer.overlaps); }
  void One(Attr& attr) { All(attr.name, attr.kind, attr.ints, attr.floats, attr.strings); }
  void One(Operand& it) {
    All(it.name, it.is_output, it.spec, it.final_spec, it.format, it.unknown_rank, it.data_size, it.buffer, it.written);
  }

  template <typename T>
  void One(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      Bytes(reinterpret_cast<char*>(&value), sizeof value);
    } else {
      size_t size = value.size();
      One(size);
      value.resize(size);
      if constexpr (std::is_same_v<T, std::string>) {
        Bytes(value.data(), size);
      } else {
        for (auto& item : value) One(item);
      }
    }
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

Attr AttrOf(const std::string& name, const aicpu::AttrValue& value) {
  Attr attr{name, aicpu::lib_impl::KindOf(value), {}, {}, {}};
  switch (attr.kind) {  // clang-format off
    case AttrKind::kInt: attr.ints = {{value.GetInt()}}; break;
    case AttrKind::kBool: attr.ints = {{value.GetBool()}}; break;
    case AttrKind::kFloat: attr.floats = {value.GetFloat()}; break;
    case AttrKind::kString: attr.strings = {value.GetString()}; break;
    case AttrKind::kType: attr.ints = {{value.GetDataType()}}; break;
    case AttrKind::kListInt: attr.ints = {value.GetListInt()}; break;
    case AttrKind::kListFloat: attr.floats = value.GetListFloat(); break;
    case AttrKind::kListBool: attr.ints = {Converted<int64_t>(value.GetListBool())}; break;
    case AttrKind::kListString: attr.strings = value.GetListString(); break;
    case AttrKind::kListType: attr.ints = {Converted<int64_t>(value.GetListDataType())}; break;
    case AttrKind::kListListInt: attr.ints = value.GetListListInt(); break;
    case AttrKind::kShape: attr.ints = {value.GetTensorShape()->GetDimSizes()}; break;
    default: for (const auto& shape : value.GetListTensorShape()) attr.ints.push_back(shape.GetDimSizes());
  }  // clang-format on
  return attr;
}

int Call::input_count() const {
  return std::count_if(operands.begin(), operands.end(), [](const Operand& it) { return !it.is_output; });
}

std::string Call::Label(int operand) const {
  const Operand& it = operands[operand];
  const std::string place = it.is_output ? Text("output ", operand - input_count()) : Text("input ", operand);
  return it.name.empty() ? place : Text(place, " (", it.name, ")");
}

int64_t Call::BytesOf(int operand) const {
  const Operand& it = operands[operand];
  return it.buffer < 0 ? 0 : std::clamp<int64_t>(it.final_spec.bytes(), 0, buffers[it.buffer].size());
}

bool Call::IsWritten(int buffer) const {
  return std::any_of(operands.begin(), operands.end(), [&](auto& it) { return it.buffer == buffer && it.written; });
}

std::shared_ptr<aicpu::NodeDef> Call::MakeNode(const std::vector<char*>& addresses) const {
  std::shared_ptr<aicpu::NodeDef> node = aicpu::CpuKernelUtils::CreateNodeDef();
  aicpu::NodeDefBuilder builder(node.get(), op, op);
  for (const Attr& attr : attrs) AddAttr(builder, attr);
  for (const Operand& it : operands) {
    const std::shared_ptr<aicpu::Tensor> tensor = it.is_output ? node->AddOutputs() : node->AddInputs();
    aicpu::CpuKernelUtils::SetTensorName(it.name, tensor);
    tensor->SetDataType(it.spec.dtype);
    tensor->SetData(it.buffer < 0 ? nullptr : addresses[it.buffer]);
    tensor->SetDataSize(it.data_size);
    tensor->GetTensorShape()->SetDimSizes(it.spec.dims);
    tensor->GetTensorShape()->SetFormat(it.format);
    tensor->GetTensorShape()->SetUnknownRank(it.unknown_rank);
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
