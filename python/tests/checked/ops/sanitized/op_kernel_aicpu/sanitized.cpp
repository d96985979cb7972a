// Faults that only a sanitizer sees.
#include "short_ops.h"

OP(Races) {
  volatile int shards = 0;
  return ForLarge(n, [&](auto begin, auto end) {
    shards = shards + 1;  // Races
    EACH (i) y[i] = x[i];
  });
}

OP(OverrunsScratch) {
  std::vector<char> seen(8);
  static_cast<volatile char*>(seen.data())[Cpus() == 48 ? 8 : 0] = 1;  // OverrunsScratch
  return Copy();
}
