// What peers/cases.py calls through ctypes. Each function answers in JSON, which lasts until its next call.
#include <iomanip>
#include <sstream>

#include "inputs.h"

namespace aicpu::bench {
namespace {

std::ostream& operator<<(std::ostream& json, const Case& c) {
  const auto field = [&](const char* name) -> std::ostream& { return json << ", " << std::quoted(name) << ": "; };
  json << std::boolalpha << std::setprecision(17) << "{\"name\": " << std::quoted(c.name);
  field("op") << std::quoted(c.op);
  field("description") << std::quoted(c.Describe());
  field("dtype") << std::quoted(c.dtype);
  field("pattern") << std::quoted(c.pattern);
  field("reduction") << std::quoted(c.reduction);
  field("shape") << ToString(c.shape);
  field("new_shape") << ToString(c.new_shape);
  field("axis") << c.axis;
  field("count") << c.count;
  field("dense") << c.IsDense();
  field("on_views") << c.OnViews();
  field("in_place") << c.in_place;
  return json << "}";
}

std::ostream& operator<<(std::ostream& json, const Array& array) {
  Dims strides = array.strides;  // NumPy counts them in bytes
  for (int64_t& stride : strides) stride *= array.dtype.width();
  return json << "[" << reinterpret_cast<uintptr_t>(array.data.get()) << ", " << array.bytes << ", "
              << std::quoted(array.dtype.name) << ", " << ToString(array.dims) << ", " << ToString(strides) << "]";
}

// The items that `make` gives, as a list, or the message of its failure, as a string.
template <typename Make>
const char* Answer(const Make& make) {
  static std::string answer;
  std::ostringstream json;
  try {
    const auto& items = make();
    for (size_t i = 0; i < items.size(); ++i) json << (i == 0 ? "[" : ", ") << items[i];
    json << "]";
  } catch (const std::exception& error) {
    json << std::quoted(error.what());
  }
  answer = json.str();
  return answer.c_str();
}

}  // namespace

// `name` is one case's, or empty.
extern "C" const char* SelectCases(const char* name, const char* filter, int64_t sweep, int64_t seed,
                                   double min_elements, double max_elements) {
  const auto names = *name == 0 ? std::vector<std::string>() : std::vector<std::string>{name};
  return Answer([&] { return Select({names, filter, sweep, seed, min_elements, max_elements}); });
}

// Gives the inputs and then the first output, and frees those of the call before.
extern "C" const char* MakeArrays(const char* name) {
  static std::vector<Array> arrays;
  arrays.clear();
  return Answer([&] {
    Selection selection;
    selection.names = {name};
    const Tensors tensors = MakeTensors(Select(selection)[0]);
    arrays = tensors.inputs;
    arrays.push_back(tensors.outputs[0]);
    return arrays;
  });
}

}  // namespace aicpu::bench
