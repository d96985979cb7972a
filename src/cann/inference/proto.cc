// Turns a proto into a schema.
#include <cctype>

#include "aicpu/cann/graph/operator_reg.h"
#include "aicpu/cann/lib_impl/text.h"
#include "binding.h"

namespace aicpu::lib_impl {
namespace {

using Words = std::vector<std::string>;

// The identifiers in a declared type, less the namespace and the wrappers, which say nothing of its dtypes.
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

// The dtypes and other sets in one of CANN's named sets of dtypes, or null if `set` names none.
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

}  // namespace

DeclaredType ParseType(const OperatorSchema& schema, const std::string& text) {
  DeclaredType type;
  Words words = WordsOf(text);
  if (text.size() > 2 && text.front() == '"') {
    type.symbol = text.substr(1, text.size() - 2);
    const auto found = schema.symbols.find(type.symbol);
    words = found != schema.symbols.end() ? WordsOf(found->second) : Words();
  }
  if (!words.empty() && words.front() == "Promote") {
    type.promotes.assign(words.begin() + 1, words.end());
  } else {
    std::set<DataType> dtypes;
    AddDataTypes(words, dtypes);
    type.dtypes.assign(dtypes.begin(), dtypes.end());
  }
  return type;
}

// The ports' dtypes are filled in last, as a DATATYPE clause may follow the ports that use its symbol.
bool Proto::Register() {
  for (auto* ports : {&schema_.inputs, &schema_.outputs}) {
    for (OperatorSchema::Port& port : *ports) {
      std::string& text = port.declared_type;
      text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
      const DeclaredType type = ParseType(schema_, text);
      std::remove_copy(type.dtypes.begin(), type.dtypes.end(), std::back_inserter(port.dtypes), DT_UNDEFINED);
      // Only a symbol ties ports together: two that merely list the same dtypes may differ.
      const auto first = std::find_if(schema_.inputs.begin(), schema_.inputs.end(),
                                      [&](const auto& input) { return input.declared_type == text; });
      if (!type.symbol.empty() && first != schema_.inputs.end() && &*first != &port) port.same_dtype_as = first->name;
    }
  }
  RegisterSchema(op_, schema_);
  return true;
}

}  // namespace aicpu::lib_impl
