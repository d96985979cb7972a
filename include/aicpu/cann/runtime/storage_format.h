#pragma once

#include "aicpu/cann/exe_graph/runtime/storage_format.h"
