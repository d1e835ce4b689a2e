/* The small numbers of JSON formats, narrowed to the types that a Profile keeps them in. */
#pragma once

#include "ember-json.h"
#include "ember-reader.h"

/* A row of some table, or EMBER_NONE if @value is absent, negative or too large. */
static inline guint32
ember_json_index(const EmberJsonValue *value)
{
  const gint64 index = ember_json_int(value, -1);

  return index >= 0 && index < EMBER_NONE ? (guint32) index : EMBER_NONE;
}

/* A line or column, or 0 if there is none. */
static inline guint32
ember_json_position(const EmberJsonValue *value)
{
  return ember_to_position(ember_json_int(value, 0));
}
