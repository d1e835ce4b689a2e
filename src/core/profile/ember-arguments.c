#include "ember-arguments.h"

#define SPANS_PROBED 32
/* The window asks on its main thread, so of more rows than this only some are looked at. */
#define ROWS_PROBED 200000U

gboolean
ember_arguments_take(EmberText *details, EmberText *name, EmberText *value)
{
  if (details->length == 0)
    return FALSE;

  const char *end = details->data + details->length;
  const char *line_break = memchr(details->data, '\n', details->length);
  const char *line_end = line_break != NULL ? line_break : end;
  const char *colon = memmem(details->data, line_end - details->data, ": ", strlen(": "));

  *name = ember_text_between(details->data, colon != NULL ? colon : line_end);
  *value = ember_text_between(colon != NULL ? colon + strlen(": ") : line_end, line_end);
  *details = ember_text_between(line_end + (line_break != NULL), end);
  return TRUE;
}

EmberText
ember_arguments_get(EmberText details, EmberText name)
{
  EmberText other;
  EmberText value;

  while (ember_arguments_take(&details, &other, &value)) {
    if (other.length == name.length && memcmp(other.data, name.data, name.length) == 0)
      return value;
  }
  return EMBER_TEXT("");
}

static gboolean
is_called(gconstpointer known, gconstpointer name)
{
  return ember_text_is(*(const EmberText *) name, known);
}

void
ember_arguments_collect_names(EmberText details, GPtrArray *names)
{
  EmberText name;
  EmberText value;

  while (names->len < EMBER_MAX_ARGUMENT_NAMES && ember_arguments_take(&details, &name, &value)) {
    if (name.length > 0 && !g_ptr_array_find_with_equal_func(names, &name, is_called, NULL))
      g_ptr_array_add(names, g_strndup(name.data, name.length));
  }
}

static int
compare_names(gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp(*(const char *const *) a, *(const char *const *) b);
}

/* clang calls every argument "detail". That of a Source span is a header, and has its own name. */
static void
probe_span(const char *function, EmberText details, GPtrArray *names)
{
  ember_arguments_collect_names(details, names);
  if (g_str_equal(function, "Source") &&
      ember_arguments_get(details, EMBER_TEXT("detail")).length > 0)
    ember_arguments_collect_names(EMBER_TEXT("Source.detail"), names);
}

static gpointer
list_arguments(const EmberProfile *profile)
{
  g_autofree guint8 *n_probed = g_new0(guint8, profile->n_functions);
  GPtrArray *names = g_ptr_array_new();
  guint64 n_rows = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    n_rows += profile->parts[part].samples.length;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *rows = &profile->parts[part].samples;
    /* An even stride could fall on the rows between spans every time. */
    const guint64 stride = n_rows / ROWS_PROBED | 1;

    for (guint64 row = 0; rows->details != NULL && row < rows->length; row += stride) {
      const guint32 function = ember_profile_get_node_function(profile, rows->ids[row]);

      if (rows->details[row] != NULL && n_probed[function] < SPANS_PROBED) {
        n_probed[function]++;
        probe_span(profile->functions[function].name, ember_text(rows->details[row]), names);
      }
    }
  }
  g_ptr_array_sort(names, compare_names);
  g_ptr_array_add(names, NULL);
  return g_ptr_array_free(names, FALSE);
}

const char *const *
ember_profile_list_arguments(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "arguments", list_arguments, (GDestroyNotify) g_strfreev);
}
