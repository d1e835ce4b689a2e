#include "ember-basics.h"

#include <sched.h>

/* G_DEFINE_QUARK() keeps the result without a lock, and readers on several threads would race. */
GQuark
ember_error_quark(void)
{
  return g_quark_from_static_string("ember-error-quark");
}

guint
ember_count_cores(void)
{
  cpu_set_t cores;

  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint) CPU_COUNT(&cores)
                                                         : g_get_num_processors();
}
