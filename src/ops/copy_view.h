#pragma once

#include "core/view.h"
#include "platform/machine.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

// to = from, for views of one dtype and shape that are not empty. As much of `to` as fits stays in cache, for the
// work that follows.
void CopyView(const View& to, const View& from, const Machine& machine, const Team& team);

// Whether one view can be copied to the other in runs that are not short. A transpose cannot.
bool LieAlike(const View& to, const View& from);

}  // namespace aicpu::lib_impl
