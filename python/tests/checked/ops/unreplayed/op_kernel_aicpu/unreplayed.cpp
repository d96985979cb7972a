// A sound op, none of whose calls can be replayed.
#include "short_ops.h"

OP(Length) { return *Out<int64_t>(0) = In<std::string>(0)->size(), 0; }
