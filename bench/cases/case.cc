#include "case.h"

#include <regex.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

namespace aicpu::bench {
namespace {

constexpr char kWorkloadTables[] =
#include "workloads.inc"
    ;

// From "1,2,3".
Dims ParseDims(const std::string& text) {
  Dims dims;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) dims.push_back(std::stoll(item));
  return dims;
}

// From "dense", or from a part and its values, such as "order:1,0".
Layout ParseLayout(const std::string& text) {
  Layout layout;
  const std::map<std::string, Dims*> parts = {
      {"expand", &layout.expand}, {"step", &layout.step}, {"within", &layout.within}, {"order", &layout.order}};
  const size_t colon = text.find(':');
  if (text != "dense") *parts.at(text.substr(0, colon)) = ParseDims(text.substr(colon + 1));
  return layout;
}

void SetField(Case& c, const std::string& field, const std::string& text) {
  // clang-format off
  if (field == "dtype") c.dtype = text;
  else if (field == "index_dtype") c.index_dtype = text;
  else if (field == "pattern") c.pattern = text;
  else if (field == "reduction") c.reduction = text;
  else if (field == "axis") c.axis = std::stoll(text);
  else if (field == "count") c.count = std::stoll(text);
  else if (field == "in_place") c.in_place = text == "yes";
  else if (field == "shape") c.shape = ParseDims(text);
  else if (field == "index_shape") c.index_shape = ParseDims(text);
  else if (field == "new_shape") c.new_shape = ParseDims(text);
  else if (field == "layout") c.layout = ParseLayout(text);
  else if (field == "index_layout") c.index_layout = ParseLayout(text);
  else if (field == "updates_layout") c.updates_layout = ParseLayout(text);
  else throw std::runtime_error("workloads.txt has an unknown column, " + field);
  // clang-format on
}

std::vector<Case> Workloads() {
  std::vector<Case> cases;
  std::vector<std::string> heading;
  std::istringstream lines(kWorkloadTables);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line.substr(0, line.find('#')));
    const std::vector<std::string> words(std::istream_iterator<std::string>(cells), {});
    if (words.empty() || heading.empty()) {
      heading = words;
    } else if (words.size() != heading.size()) {
      throw std::runtime_error(words[0] + " must have one cell for each column");
    } else {
      Case& c = cases.emplace_back();
      c.name = words[0];
      c.op = heading[0];
      for (size_t i = 1; i < words.size(); ++i) SetField(c, heading[i], words[i]);
    }
  }
  return cases;
}

}  // namespace

std::string Case::Describe() const {
  std::ostringstream text;
  if (op == "reshape") {
    text << count << " " << pattern << " " << dtype << " rows";
    if (!layout.IsDense()) text << " as " << layout.Describe({count, static_cast<int64_t>(shape.size())});
    text << ", " << ToString(shape) << " to " << ToString(new_shape);
    return text.str();
  }
  text << dtype << " " << layout.Describe(shape);
  if (op == "scatter") {
    text << ", " << index_dtype << " " << index_layout.Describe(index_shape) << " " << pattern;
    if (!updates_layout.IsDense()) text << ", updates " << updates_layout.Describe(index_shape);
    text << ", axis " << axis << ", " << reduction << (in_place ? ", in place" : "");
  }
  if (op == "repeat") {
    text << " by " << (pattern == "same" ? "" : index_dtype + " " + pattern + " counts to ") << count;
    text << ", axis " << axis;
  }
  if (op == "invert") text << " " << pattern;
  if (op == "linspace") text << " from " << start << " to " << stop;
  return text.str();
}

bool Selection::Matches(const std::string& text) const {
  regex_t regex;
  if (regcomp(&regex, filter.c_str(), REG_EXTENDED) != 0)
    throw std::runtime_error(filter + " is no regular expression");
  const bool found = regexec(&regex, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&regex);
  return found;
}

std::vector<Case> Select(const Selection& selection) {
  const std::vector<Case> workloads = Workloads();
  std::vector<Case> cases;
  for (const std::string& name : selection.names) {
    const auto workload = std::find_if(workloads.begin(), workloads.end(), [&](auto& c) { return c.name == name; });
    cases.push_back(workload == workloads.end() ? Draw(name) : *workload);
  }
  if (!cases.empty()) return cases;
  std::copy_if(workloads.begin(), workloads.end(), std::back_inserter(cases), [&](const Case& c) {
    const bool tiny = c.name.rfind("tiny/", 0) == 0;
    return tiny ? selection.filter == "tiny" : selection.Matches(c.name + " " + c.Describe());
  });
  if (selection.sweep > 0) cases = Sweep(selection);
  if (cases.empty()) throw std::runtime_error("no case matches");
  return cases;
}

}  // namespace aicpu::bench
