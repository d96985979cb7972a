// Reads the text that a proto gives as a port's types.
#include <cctype>

#include "aicpu/cann/graph/operator_reg.h"
#include "aicpu/cann/lib_impl/text.h"

namespace aicpu::lib_impl {
namespace {

using Words = std::vector<std::string>;

// The identifiers that say something.
Words WordsOf(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::istringstream stream(text);
  Words words;
  for (std::string word; stream >> word;) {
    if (word != "ge" && word != "TensorType" && word != "ListTensorType") words.push_back(word);
  }
  return words;
}

// What a named set stands for, or null.
const char* MembersOf(const std::string& set) {
  constexpr std::pair<const char*, const char*> kSets[] = {
      {"IndexNumberType", "DT_INT32 DT_INT64"},
      {"IntegerDataType", "DT_INT8 DT_INT16 DT_INT32 DT_INT64 DT_UINT8 DT_UINT16 DT_UINT32 DT_UINT64"},
      {"FloatingDataType", "DT_FLOAT16 DT_FLOAT DT_DOUBLE"},
      {"FLOAT", "DT_FLOAT16 DT_FLOAT DT_BF16"},
      {"RealNumberType", "IntegerDataType FloatingDataType DT_BF16"},
      {"UnaryDataType", "FloatingDataType DT_BF16 DT_COMPLEX32 DT_COMPLEX64 DT_COMPLEX128"},
      {"NumberType", "RealNumberType UnaryDataType DT_QINT8 DT_QUINT8 DT_QINT32"},
      {"BasicType", "NumberType DT_QINT16 DT_QUINT16"},
      {"ALL", "BasicType DT_BOOL DT_STRING DT_RESOURCE"},
  };
  for (const auto& [name, members] : kSets) {
    if (set == name) return members;
  }
  return nullptr;
}

void AddDataTypes(const Words& words, std::set<DataType>& dtypes) {
  for (const std::string& word : words) {
    if (const char* members = MembersOf(word)) {
      AddDataTypes(WordsOf(members), dtypes);
    } else {
      dtypes.insert(word == "DT_BF16" ? DT_BFLOAT16 : DType(word));
    }
  }
}

void Define(OpSchema::Type& type, const std::string& text) {
  const Words words = WordsOf(text);
  if (!words.empty() && words.front() == "Promote") return type.promotes.assign(words.begin() + 1, words.end());
  std::set<DataType> dtypes;
  AddDataTypes(words, dtypes);
  type.dtypes.assign(dtypes.begin(), dtypes.end());
}

}  // namespace

size_t Proto::TypeOf(const std::string& text) {
  std::string key = text;
  key.erase(std::remove(key.begin(), key.end(), ' '), key.end());
  const size_t index = std::find(type_texts_.begin(), type_texts_.end(), key) - type_texts_.begin();
  if (index < type_texts_.size()) return index;

  type_texts_.push_back(key);
  OpSchema::Type& type = schema_.types.emplace_back();
  if (key.size() > 2 && key.front() == '"') {
    type.symbol = key.substr(1, key.size() - 2);  // a DATATYPE clause defines it, before or after
  } else {
    Define(type, text);
  }
  return index;
}

Proto& Proto::Input(const char* name, OpSchema::Arity arity, const char* types) {
  schema_.inputs.push_back({name, arity, TypeOf(types)});
  return *this;
}

Proto& Proto::Output(const char* name, OpSchema::Arity arity, const char* types) {
  schema_.outputs.push_back({name, arity, TypeOf(types)});
  return *this;
}

Proto& Proto::Symbol(const char* name, const char* types) {
  const size_t index = TypeOf(ConcatString('"', name, '"'));
  Define(schema_.types[index], types);
  return *this;
}

}  // namespace aicpu::lib_impl
