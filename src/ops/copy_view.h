#pragma once

#include "core/view.h"
#include "platform/machine.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

// to = from, for views of one dtype and shape that are not empty. All that fits stays cached, for the work that
// follows.
void CopyView(const View& to, const View& from, const Machine& machine, const Team& team);

// Whether they can be copied in runs that are not short, as a transpose cannot.
bool LieAlike(const View& to, const View& from);

}  // namespace aicpu::lib_impl
