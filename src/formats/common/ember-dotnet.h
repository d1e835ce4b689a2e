/* What the exports of dotnet-trace and PerfView have in common, whatever their format. */
#pragma once

#include "ember-basics.h"

/* Each stack ends in one of these, which says how the time of the frame above it was spent. It is
 * no function, and its time is that frame's own. */
static inline gboolean
ember_is_dotnet_time_mark(EmberText name)
{
  return ember_text_is(name, "CPU_TIME") || ember_text_is(name, "UNMANAGED_CODE_TIME");
}
