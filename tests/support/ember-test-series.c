#include "ember-test.h"

static void
append_mark(GString *text, const EmberMark *mark)
{
  g_autofree char *details = g_strdelimit(g_strdup(mark->details), "\n", ',');

  g_string_append_printf(text, " %s@%" G_GINT64_FORMAT, mark->name, mark->start);
  if (mark->end == EMBER_MARK_UNFINISHED)
    g_string_append(text, "..");
  else if (mark->end > mark->start)
    g_string_append_printf(text, "..%" G_GINT64_FORMAT, mark->end);
  if (*details != '\0')
    g_string_append_printf(text, "{%s}", details);
}

char *
ember_test_list_series(const EmberProfile *profile)
{
  GString *text = g_string_new(NULL);

  for (guint32 id = 0; id < profile->n_series; id++) {
    const EmberTimeSeries *series = &profile->series[id];

    g_string_append_printf(text, "%s%s[%s]%s", series->is_prominent ? "*" : "", series->name,
                           series->owner, series->unit);
    for (guint32 i = 0; i < series->length; i++) {
      if (series->kind == EMBER_SERIES_MARKS)
        append_mark(text, &series->marks[i]);
      else
        g_string_append_printf(text, " %g@%" G_GINT64_FORMAT, series->values[i].value,
                               series->values[i].time);
    }
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}
