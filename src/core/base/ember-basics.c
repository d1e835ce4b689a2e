#include "ember-basics.h"

/* G_DEFINE_QUARK() keeps the result without a lock, and readers on several threads would race. */
GQuark
ember_error_quark(void)
{
  return g_quark_from_static_string("ember-error-quark");
}
