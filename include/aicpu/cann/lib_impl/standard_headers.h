// The standard headers that kernels use without including them.
#pragma once

#include "aicpu/export.h"

// Tests include CANN's headers under `#define private public`, which <sstream> does not survive.
#pragma push_macro("private")
#pragma push_macro("protected")
#undef private
#undef protected

#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#pragma pop_macro("protected")
#pragma pop_macro("private")
