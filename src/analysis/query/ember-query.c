#include "ember-query.h"

#include <glib/gi18n.h>

#include "ember-decimal.h"
#include "ember-pattern.h"

EmberQuery *
ember_query_new(const EmberProfile *profile)
{
  EmberQuery *self = g_new(EmberQuery, 1);

  *self = (EmberQuery){
    .profile = ember_profile_ref(profile),
    .metric = ember_metric_new(profile, NULL, NULL, NULL),
    .active_parts = g_new0(guint8, profile->n_parts + 1),
    .time_from = G_MININT64,
    .time_to = G_MAXINT64,
    .filters = g_ptr_array_new_with_free_func((GDestroyNotify) ember_filter_unref),
    .find_cycles = TRUE,
  };
  for (guint32 part = 0; part < profile->n_parts; part++)
    self->active_parts[part] = !profile->parts[part].starts_inactive;
  return self;
}

EmberQuery *
ember_query_copy(const EmberQuery *self)
{
  EmberQuery *copy = g_memdup2(self, sizeof *self);

  ember_profile_ref(self->profile);
  ember_metric_ref(self->metric);
  copy->held_ranges = NULL;
  copy->active_parts = g_memdup2(self->active_parts, self->profile->n_parts + 1);
  copy->filters = g_ptr_array_new_with_free_func((GDestroyNotify) ember_filter_unref);
  for (guint i = 0; i < self->filters->len; i++)
    ember_query_add_filter(copy, self->filters->pdata[i]);
  return copy;
}

void
ember_query_free(EmberQuery *self)
{
  g_ptr_array_unref(self->filters);
  g_free(self->active_parts);
  g_free(self->held_ranges);
  ember_metric_unref(self->metric);
  ember_profile_unref(self->profile);
  g_free(self);
}

void
ember_query_set_metric(EmberQuery *self, const EmberMetric *metric)
{
  EmberMetric *previous = self->metric;

  self->metric = ember_metric_ref(metric);
  ember_metric_unref(previous);
}

void
ember_query_add_filter(EmberQuery *self, const EmberFilter *filter)
{
  g_ptr_array_add(self->filters, ember_filter_ref(filter));
}

gboolean
ember_query_is_filtered(const EmberQuery *self)
{
  return self->filters->len > 0 || ember_query_has_time_range(self);
}

gboolean
ember_query_has_time_range(const EmberQuery *self)
{
  return self->time_from != G_MININT64 || self->time_to != G_MAXINT64;
}

/* A time that does not fit stays a bound, as far out as one can be. */
static gint64
move_time(gint64 time, __int128 distance)
{
  if (time == G_MININT64 || time == G_MAXINT64)
    return time;
  return (gint64) CLAMP(time + distance, G_MININT64 + 1, G_MAXINT64 - 1);
}

void
ember_query_set_time_range(EmberQuery *self, EmberTimeRange range)
{
  const gint64 start = self->profile->start_time;

  if (start == EMBER_NO_TIME)
    range = EMBER_WHOLE_TIME;
  self->time_from = move_time(range.from, start);
  self->time_to = move_time(range.to, start);
}

EmberTimeRange
ember_time_range_on_clock(const EmberProfile *profile, gint64 from, gint64 to)
{
  const __int128 start = profile->start_time;

  if (start == EMBER_NO_TIME)
    return EMBER_WHOLE_TIME;
  return (EmberTimeRange){ move_time(from, -start), move_time(to, -start) };
}

/* Marks "3", "3-5" or "3-". */
static gboolean
mark_part_range(guint32 n_parts, const char *range, guint8 *active, GError **error)
{
  g_auto(GStrv) ends = g_strsplit(range, "-", 2);
  guint64 first = 0;
  guint64 last = n_parts;
  gboolean is_valid =
      ends[0] != NULL && g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 1, last, &first, NULL);

  if (is_valid && ends[1] == NULL)
    last = first;
  else if (is_valid && *g_strstrip(ends[1]) != '\0')
    is_valid = g_ascii_string_to_unsigned(ends[1], 10, first, last, &last, NULL);

  if (!is_valid) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” is not a part or a range of parts: they are numbered from 1 to %u"), range,
                n_parts);
    return FALSE;
  }
  memset(active + first - 1, TRUE, last - first + 1);
  return TRUE;
}

static gboolean
mark_part_numbers(guint32 n_parts, const char *text, guint8 *active, GError **error)
{
  g_auto(GStrv) ranges = g_strsplit(text, ",", -1);

  if (ranges[0] == NULL)
    return mark_part_range(n_parts, text, active, error);
  for (gsize i = 0; ranges[i] != NULL; i++) {
    if (!mark_part_range(n_parts, ranges[i], active, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
mark_part_names(const EmberPartInfo *parts, guint32 n_parts, const char *text, guint8 *active,
                GError **error)
{
  g_autoptr(GRegex) pattern = ember_pattern_new(text, error);
  EmberMatcher matcher = { .pattern = pattern };

  if (pattern == NULL)
    return FALSE;
  for (guint32 part = 0; part < n_parts; part++)
    active[part] = ember_matcher_test(&matcher, parts[part].name);
  if (!ember_matcher_finish(&matcher, error))
    return FALSE;
  if (memchr(active, TRUE, n_parts) == NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("No part’s name matches “%s”"), text);
    return FALSE;
  }
  return TRUE;
}

gboolean
ember_parts_parse(const EmberPartInfo *parts, guint32 n_parts, const char *text, guint8 *active,
                  GError **error)
{
  g_autofree guint8 *marks = g_new0(guint8, n_parts + 1);
  const gboolean is_numbers = text[strspn(text, "0123456789,- ")] == '\0';

  if (g_str_equal(text, "all"))
    memset(marks, TRUE, n_parts);
  else if (is_numbers ? !mark_part_numbers(n_parts, text, marks, error)
                      : !mark_part_names(parts, n_parts, text, marks, error))
    return FALSE;
  memcpy(active, marks, n_parts);
  return TRUE;
}

gboolean
ember_query_parse_parts(EmberQuery *self, const char *text, GError **error)
{
  return ember_parts_parse(self->profile->parts, self->profile->n_parts, text, self->active_parts,
                           error);
}

/* Leaves @time alone if @text is empty. */
static gboolean
parse_moment(char *text, gint64 *time)
{
  static const struct {
    const char *suffix;
    int power;
    gint64 factor;
  } units[] = { { "ns", 0, 1 }, { "us", 3, 1 },   { "µs", 3, 1 },   { "ms", 6, 1 },
                { "s", 9, 1 },  { "min", 9, 60 }, { "h", 9, 3600 }, { "d", 9, 86400 } };
  gint64 offset = 0;

  if (*g_strstrip(text) == '\0')
    return TRUE;
  if (g_str_equal(text, "0")) {
    *time = 0;
    return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (!g_str_has_suffix(text, units[i].suffix))
      continue;
    text[strlen(text) - strlen(units[i].suffix)] = '\0';
    return ember_decimal_parse(ember_text(g_strchomp(text)), units[i].power, &offset) &&
           offset >= 0 && !__builtin_mul_overflow(offset, units[i].factor, time);
  }
  return FALSE;
}

gboolean
ember_time_range_parse(const char *text, EmberTimeRange *range, GError **error)
{
  g_auto(GStrv) ends = g_strsplit(text, "..", 2);
  EmberTimeRange read = EMBER_WHOLE_TIME;

  if (g_strv_length(ends) != 2 || !parse_moment(ends[0], &read.from) ||
      !parse_moment(ends[1], &read.to)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” is not a time range. Write it as 1.5s..2s, in ns, us, ms, s, min, h or d."),
                text);
    return FALSE;
  }
  if (read.from > read.to) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The time range “%s” ends before it starts"), text);
    return FALSE;
  }
  *range = read;
  return TRUE;
}

gboolean
ember_parts_check_times(const EmberPartInfo *parts, guint32 n_parts, GError **error)
{
  for (guint32 part = 0; part < n_parts; part++) {
    if (parts[part].start_time != EMBER_NO_TIME)
      return TRUE;
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("This profile has no times, so a time range cannot be applied"));
  return FALSE;
}

gboolean
ember_query_parse_time(EmberQuery *self, const char *text, GError **error)
{
  EmberTimeRange range;

  if (!ember_parts_check_times(self->profile->parts, self->profile->n_parts, error) ||
      !ember_time_range_parse(text, &range, error))
    return FALSE;
  ember_query_set_time_range(self, range);
  return TRUE;
}
