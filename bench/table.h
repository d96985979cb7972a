// Reads workloads.txt, which the build embeds.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace aicpu::bench {

struct TableRow {
  // These throw if the row has no such column.
  const std::string& Text(const std::string& column) const;
  int64_t Integer(const std::string& column) const;
  std::vector<int64_t> Integers(const std::string& column) const;

  std::string TextOr(const std::string& column, const std::string& otherwise) const;

  std::string name;
  std::string op;
  std::map<std::string, std::string> cells;
};

std::vector<TableRow> ReadTables();
// From "1,2,3".
std::vector<int64_t> ParseIntegers(const std::string& text);

}  // namespace aicpu::bench
