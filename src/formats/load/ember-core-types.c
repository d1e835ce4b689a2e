#include "ember-core-types.h"

#include "ember-accuracy.h"
#include "ember-words.h"

/* "cycles:u" for "cpu_core/cycles/u" and "cpu_core/cycles:u/"; NULL for an event of no core type.
 */
static char *
name_sum(const char *name)
{
  static const char *const prefixes[] = { "cpu_", "armv7_", "armv8_", "armv9_", "apple_" };
  EmberText modifiers = ember_text(name);
  const EmberText unit = ember_text_take_until(&modifiers, '/');
  const EmberText event = ember_text_take_until(&modifiers, '/');

  for (gsize i = 0; event.length > 0 && i < G_N_ELEMENTS(prefixes); i++) {
    if (ember_text_has_prefix(unit, prefixes[i]))
      return g_strdup_printf("%.*s%s%.*s", (int) event.length, event.data,
                             modifiers.length > 0 && modifiers.data[0] != ':' ? ":" : "",
                             (int) modifiers.length, modifiers.data);
  }
  return NULL;
}

static void
add_costs(EmberBuilder *builder, guint32 sum, guint32 event)
{
  EmberProfile *profile = ember_builder_get_profile(builder);

  for (guint32 part = 0; part < profile->n_parts; part++) {
    EmberRows *rows = &profile->parts[part].samples;
    const gint64 *costs = ember_rows_get_costs(rows, event);
    gint64 *sums = costs != NULL ? ember_rows_ensure_costs(rows, sum) : NULL;

    for (guint32 row = 0; costs != NULL && row < rows->length; row++) {
      if (__builtin_add_overflow(sums[row], costs[row], &sums[row]))
        ember_builder_fail_overflow(builder);
    }
  }
  profile->events[sum].elapses |= profile->events[event].elapses;
  ember_event_join_accuracy(&profile->events[sum], &profile->events[event], 1);
  if (profile->default_event == event)
    profile->default_event = sum;
}

void
ember_builder_sum_core_types(EmberBuilder *builder)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);
  const guint32 n_recorded = profile->n_events;

  for (guint32 event = 0; event < n_recorded; event++) {
    g_autofree char *name = name_sum(profile->events[event].name);

    if (name != NULL && ember_profile_find_event(profile, name) >= n_recorded)
      add_costs(builder,
                ember_builder_add_event(builder, ember_text(name), profile->events[event].unit),
                event);
  }
}
