// Names that CANN's graph headers bring into namespace ge, and that protos and rules rely on.
#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"

namespace ge {

using std::string;
using std::vector;

class Operator {};  // the graph engine's, as a name only

}  // namespace ge
