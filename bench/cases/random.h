// Seeded random numbers. The standard's distributions differ between libraries, and take longer than the timed calls.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace aicpu::bench {

class Random {
 public:
  explicit Random(std::string_view seed) {
    for (const char letter : seed) state_ = Next() + letter;
  }

  int64_t Below(int64_t limit) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<int64_t>(Wide{Next()} * limit >> 64);
  }
  int64_t Between(int64_t least, int64_t greatest) { return least + Below(greatest - least + 1); }
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  bool Chance(double probability) { return Fraction() < probability; }
  int64_t LogUniform(double low, double high) { return std::llround(low * std::pow(high / low, Fraction())); }

  template <typename List = std::initializer_list<int64_t>>
  auto Pick(const List& choices) {
    return choices.begin()[Below(choices.size())];
  }

  template <typename Iterator>
  void Shuffle(Iterator first, Iterator last) {
    for (int64_t i = 1; i < last - first; ++i) std::swap(first[i], first[Below(i + 1)]);
  }

 private:
  // SplitMix64.
  uint64_t Next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  uint64_t state_ = 0;
};

}  // namespace aicpu::bench
