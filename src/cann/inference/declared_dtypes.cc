// Works out an output's dtype from its type in the proto, for an op that registered no InferDataType.
#include "binding.h"
#include "conversions.h"

namespace aicpu::lib_impl {
namespace {

enum class Family { kBool, kUnsigned, kSigned, kReal, kComplex };

struct Number {
  DataType dtype;
  Family family;
  int bytes;  // of each part, if it is complex
};

// Promote relies on this order: by family, and within a family by width.
constexpr Number kNumbers[] = {
    {DT_BOOL, Family::kBool, 1},         {DT_UINT8, Family::kUnsigned, 1},    {DT_UINT16, Family::kUnsigned, 2},
    {DT_UINT32, Family::kUnsigned, 4},   {DT_UINT64, Family::kUnsigned, 8},   {DT_INT8, Family::kSigned, 1},
    {DT_INT16, Family::kSigned, 2},      {DT_INT32, Family::kSigned, 4},      {DT_INT64, Family::kSigned, 8},
    {DT_FLOAT16, Family::kReal, 2},      {DT_BFLOAT16, Family::kReal, 2},     {DT_FLOAT, Family::kReal, 4},
    {DT_DOUBLE, Family::kReal, 8},       {DT_COMPLEX32, Family::kComplex, 2}, {DT_COMPLEX64, Family::kComplex, 4},
    {DT_COMPLEX128, Family::kComplex, 8}};

template <typename Predicate>
const Number* FindNumber(const Predicate& predicate) {
  const Number* found = std::find_if(std::begin(kNumbers), std::end(kNumbers), predicate);
  return found != std::end(kNumbers) ? found : nullptr;
}

// As torch.promote_types, with DT_UNDEFINED where that fails.
DataType Promote(DataType a, DataType b) {
  if (a == b) return a;
  const Number* low = FindNumber([&](const Number& number) { return number.dtype == a; });
  const Number* high = FindNumber([&](const Number& number) { return number.dtype == b; });
  if (low == nullptr || high == nullptr) return DT_UNDEFINED;
  if (low > high) std::swap(low, high);

  const auto is_wide_unsigned = [](const Number* n) { return n->family == Family::kUnsigned && n->bytes > 1; };
  if (is_wide_unsigned(low) || is_wide_unsigned(high))
    return high->family == Family::kReal ? high->dtype : DT_UNDEFINED;
  if (low->dtype == DT_UINT8 && high->dtype == DT_INT8) return DT_INT16;
  if (low->family < Family::kReal) return high->dtype;
  // Neither float16 nor bfloat16 holds all of the other's values, so bfloat16 promotes to 4 bytes or more.
  const bool has_bfloat16 = low->dtype == DT_BFLOAT16 || high->dtype == DT_BFLOAT16;
  const int bytes = std::max({low->bytes, high->bytes, has_bfloat16 ? 4 : 2});
  return FindNumber([&](const Number& n) { return n.family == high->family && n.bytes == bytes; })->dtype;
}

class Resolver {
 public:
  Resolver(const OperatorSchema& schema, const Runs& inputs, const CpuKernelContext& ctx)
      : schema_(schema), inputs_(inputs), ctx_(ctx) {}

  // A symbol takes the dtype of an input that has that symbol, or else of an attribute of that name. A list of one
  // dtype gives that dtype, whatever an input with the same list has.
  DataType Resolve(const std::string& text, size_t depth = 0) const {
    const DeclaredType type = ParseType(schema_, text);
    const DataType only = type.dtypes.size() == 1 ? type.dtypes.front() : DT_UNDEFINED;
    for (DataType dtype : {type.symbol.empty() ? only : DT_UNDEFINED, OfInput(text), OfAttr(type.symbol), only}) {
      if (dtype != DT_UNDEFINED) return dtype;
    }
    const bool is_circular = depth > schema_.symbols.size();
    if (type.promotes.empty() || is_circular) return DT_UNDEFINED;
    DataType common = OfSymbol(type.promotes.front(), depth + 1);
    for (size_t i = 1; i < type.promotes.size(); ++i) common = Promote(common, OfSymbol(type.promotes[i], depth + 1));
    return common;
  }

 private:
  DataType OfInput(const std::string& type) const {
    for (size_t port = 0; port < inputs_.size(); ++port) {
      if (schema_.inputs[port].declared_type != type || inputs_[port].GetInstanceNum() == 0) continue;
      return ctx_.Input(inputs_[port].GetInstanceStart())->GetDataType();
    }
    return DT_UNDEFINED;
  }

  DataType OfAttr(const std::string& symbol) const {
    for (const OperatorSchema::Attr& attr : schema_.attrs) {
      if (attr.name != symbol) continue;
      const Attribute::Value value = BindAttr(attr, ctx_);
      if (const auto* dtype = std::get_if<DataType>(&value)) return *dtype;
      if (const auto* number = std::get_if<int64_t>(&value)) return FromGe(static_cast<ge::DataType>(*number));
    }
    return DT_UNDEFINED;
  }

  DataType OfSymbol(const std::string& symbol, size_t depth) const { return Resolve('"' + symbol + '"', depth); }

  const OperatorSchema& schema_;
  const Runs& inputs_;
  const CpuKernelContext& ctx_;
};

}  // namespace

DataType DeclaredDataType(const OperatorSchema& schema, const std::string& type, const Runs& inputs,
                          const CpuKernelContext& ctx) {
  return Resolver(schema, inputs, ctx).Resolve(type);
}

}  // namespace aicpu::lib_impl
