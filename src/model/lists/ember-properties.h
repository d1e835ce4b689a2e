/* Shorthand for installing GObject properties. */
#pragma once

#include <glib-object.h>

#define EMBER_READ (G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)
/* The setter notifies, and only of a real change. */
#define EMBER_READ_WRITE (G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS)

static inline GParamSpec *
ember_param_spec_cost(const char *name)
{
  return g_param_spec_int64(name, NULL, NULL, G_MININT64, G_MAXINT64, 0, EMBER_READ);
}
