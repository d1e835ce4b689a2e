#include "ember-saved-tables.h"

#include "ember-limits.h"

/* A column is named after its member, so renaming a member here changes the format. */
#define FIELD(type, member, ...)                                                                   \
  {                                                                                                \
#member, offsetof(type, member), __VA_ARGS__                                                   \
  }
#define NAME(type, member) FIELD(type, member, EMBER_SAVED_NAME, TRUE)
#define DETAIL(type, member) FIELD(type, member, EMBER_SAVED_DETAIL)
#define UINT(type, member) FIELD(type, member, EMBER_SAVED_UINT)
#define UINT_STEPS(type, member) FIELD(type, member, EMBER_SAVED_UINT, TRUE)
#define UP_TO(type, member, last) FIELD(type, member, EMBER_SAVED_UINT, FALSE, (last) + 1)
#define INT64(type, member) FIELD(type, member, EMBER_SAVED_INT64)
#define INT64_STEPS(type, member) FIELD(type, member, EMBER_SAVED_INT64, TRUE)
#define AMOUNT(type, member, kind) FIELD(type, member, kind, FALSE, (guint64) 1 << 63)

const char *const ember_saved_row_tables[] = { "samples", "self_costs", "call_costs",
                                               "stated_costs" };

const EmberSavedTable ember_saved_profile = {
  "profile",
  {
      NAME(EmberProfile, format),
      NAME(EmberProfile, command),
      NAME(EmberProfile, producer),
      UINT(EmberProfile, features),
      UINT(EmberProfile, default_event),
  },
};

const EmberSavedTable ember_saved_notes = {
  "notes",
  { NAME(EmberNote, name), NAME(EmberNote, value) },
};

const EmberSavedTable ember_saved_formulas = {
  "formulas",
  { NAME(EmberFormula, name), NAME(EmberFormula, title), NAME(EmberFormula, formula) },
};

const EmberSavedTable ember_saved_warnings = {
  "warnings",
  { NAME(EmberSavedWarning, text), UP_TO(EmberSavedWarning, is_damage, TRUE) },
};

const EmberSavedTable ember_saved_events = {
  "events",
  {
      NAME(EmberEvent, name),
      NAME(EmberEvent, title),
      NAME(EmberEvent, unit),
      UP_TO(EmberEvent, scale, EMBER_MAX_SCALE),
      AMOUNT(EmberEvent, tick_ns, EMBER_SAVED_INT64),
      UP_TO(EmberEvent, elapses, TRUE),
      UP_TO(EmberEvent, accuracy, EMBER_ACCURACY_SAMPLED),
      AMOUNT(EmberEvent, period, EMBER_SAVED_DOUBLE),
      AMOUNT(EmberEvent, n_samples, EMBER_SAVED_DOUBLE),
      UP_TO(EmberEvent, kind, EMBER_EVENT_PEAK),
  },
};

const EmberSavedTable ember_saved_functions = {
  "functions",
  {
      NAME(EmberFunctionInfo, name),
      NAME(EmberFunctionInfo, file),
      NAME(EmberFunctionInfo, object),
      UINT_STEPS(EmberFunctionInfo, line),
      UINT(EmberFunctionInfo, column),
      UINT(EmberFunctionInfo, flags),
      UINT_STEPS(EmberFunctionInfo, entry),
      NAME(EmberFunctionInfo, other_name),
  },
};

const EmberSavedTable ember_saved_locations = {
  "locations",
  {
      UINT_STEPS(EmberLocation, function),
      UINT_STEPS(EmberLocation, line),
      NAME(EmberLocation, file),
      INT64_STEPS(EmberLocation, address),
  },
};

const EmberSavedTable ember_saved_edges = {
  "edges",
  { UINT_STEPS(EmberEdge, caller), UINT_STEPS(EmberEdge, callee) },
};

const EmberSavedTable ember_saved_objects = {
  "objects",
  {
      NAME(EmberObjectInfo, path),
      NAME(EmberObjectInfo, build_id),
      UP_TO(EmberObjectInfo, state, EMBER_OBJECT_CHANGED),
      UP_TO(EmberObjectInfo, has_own_addresses, TRUE),
  },
};

const EmberSavedTable ember_saved_parts = {
  "parts",
  {
      NAME(EmberPartInfo, name),
      NAME(EmberPartInfo, path),
      NAME(EmberPartInfo, trigger),
      NAME(EmberPartInfo, program),
      NAME(EmberPartInfo, host),
      NAME(EmberPartInfo, process_name),
      NAME(EmberPartInfo, thread_name),
      INT64_STEPS(EmberPartInfo, pid),
      INT64_STEPS(EmberPartInfo, thread),
      INT64_STEPS(EmberPartInfo, dump),
      UP_TO(EmberPartInfo, run, 1), /* the two sides of a profile that is a comparison */
      UP_TO(EmberPartInfo, starts_inactive, TRUE),
      UP_TO(EmberPartInfo, is_damaged, TRUE),
      UP_TO(EmberPartInfo, clock, EMBER_CLOCK_BYTES),
      INT64_STEPS(EmberPartInfo, taken_at),
  },
};

const EmberSavedTable ember_saved_location_costs = {
  "location_costs",
  {
      UINT_STEPS(EmberLocationCost, location),
      INT64(EmberLocationCost, self),
      INT64(EmberLocationCost, inclusive),
  },
};

const EmberSavedTable ember_saved_cost_lines = {
  "cost_lines",
  {
      UP_TO(EmberCostLine, kind, EMBER_COST_LINE_BRANCH),
      UINT_STEPS(EmberCostLine, function),
      NAME(EmberCostLine, position.file),
      UINT_STEPS(EmberCostLine, position.line),
      INT64_STEPS(EmberCostLine, position.address),
      UINT(EmberCostLine, n_costs),
      UINT_STEPS(EmberCostLine, target_function),
      NAME(EmberCostLine, target.file),
      UINT_STEPS(EmberCostLine, target.line),
      INT64_STEPS(EmberCostLine, target.address),
      INT64(EmberCostLine, count),
      INT64(EmberCostLine, executed),
  },
};

const EmberSavedTable ember_saved_series = {
  "series",
  {
      UP_TO(EmberTimeSeries, kind, EMBER_SERIES_COUNTER),
      DETAIL(EmberTimeSeries, name),
      DETAIL(EmberTimeSeries, unit),
      DETAIL(EmberTimeSeries, owner),
      INT64_STEPS(EmberTimeSeries, pid),
      INT64_STEPS(EmberTimeSeries, thread),
      UP_TO(EmberTimeSeries, is_prominent, TRUE),
  },
};

const EmberSavedTable ember_saved_marks = {
  "marks",
  {
      INT64_STEPS(EmberMark, start),
      INT64_STEPS(EmberMark, end),
      DETAIL(EmberMark, name),
      DETAIL(EmberMark, details),
  },
};

const EmberSavedTable ember_saved_values = {
  "values",
  { INT64_STEPS(EmberCounterValue, time), FIELD(EmberCounterValue, value, EMBER_SAVED_DOUBLE) },
};

guint32
ember_saved_find_timer(const EmberProfile *profile)
{
  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->events[event].elapses)
      return event;
  }
  return EMBER_NONE;
}

char *
ember_saved_name_costs(guint32 event)
{
  return g_strdup_printf("costs.%u", event);
}
