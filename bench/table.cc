#include "table.h"

#include <iterator>
#include <sstream>
#include <stdexcept>

namespace aicpu::bench {
namespace {

constexpr char kTables[] =
#include "workloads.inc"
    ;

std::vector<std::string> Words(const std::string& line) {
  std::istringstream stream(line.substr(0, line.find('#')));
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

const std::string& TableRow::Text(const std::string& column) const {
  const auto cell = cells.find(column);
  if (cell == cells.end()) throw std::runtime_error(name + " has no column " + column);
  return cell->second;
}

int64_t TableRow::Integer(const std::string& column) const { return std::stoll(Text(column)); }

std::vector<int64_t> TableRow::Integers(const std::string& column) const { return ParseIntegers(Text(column)); }

std::string TableRow::TextOr(const std::string& column, const std::string& otherwise) const {
  return cells.count(column) > 0 ? Text(column) : otherwise;
}

std::vector<int64_t> ParseIntegers(const std::string& text) {
  std::vector<int64_t> integers;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) integers.push_back(std::stoll(item));
  return integers;
}

std::vector<TableRow> ReadTables() {
  std::vector<TableRow> rows;
  std::vector<std::string> heading;
  std::istringstream stream(kTables);
  for (std::string line; std::getline(stream, line);) {
    const std::vector<std::string> words = Words(line);
    if (line.empty()) heading.clear();
    if (words.empty()) continue;
    if (heading.empty()) {
      heading = words;
      continue;
    }
    if (words.size() != heading.size()) throw std::runtime_error(words[0] + " must have one cell for each column");
    TableRow& row = rows.emplace_back(TableRow{words[0], heading[0], {}});
    for (size_t i = 1; i < words.size(); ++i) row.cells[heading[i]] = words[i];
  }
  return rows;
}

}  // namespace aicpu::bench
