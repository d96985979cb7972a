#pragma once

#include "aicpu/cann/testing/context_builders.h"
