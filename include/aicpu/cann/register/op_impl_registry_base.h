#pragma once

#include "aicpu/cann/register/op_impl_registry.h"
