#include "ember-formats.h"

#include "ember-archive.h"
#include "ember-foreign.h"
#include "ember-json.h"

#include <glib/gi18n.h>

#define HEAD_BYTES (64U << 10)

/* The surest test comes first. Formats that claim JSON members are tried together, where the first
 * of them stands. */
#define FOR_EACH_FORMAT(ROW)                                                                       \
  ROW(ember)                                                                                       \
  ROW(perf_data)                                                                                   \
  ROW(jfr)                                                                                         \
  ROW(sysprof)                                                                                     \
  ROW(gperftools_cpu)                                                                              \
  ROW(gperftools_text)                                                                             \
  ROW(pstats)                                                                                      \
  ROW(jslb)                                                                                        \
  ROW(perfetto)                                                                                    \
  ROW(heaptrack)                                                                                   \
  ROW(massif)                                                                                      \
  ROW(callgrind)                                                                                   \
  ROW(dftracer)                                                                                    \
  ROW(speedscope)                                                                                  \
  ROW(pyinstrument)                                                                                \
  ROW(dhat)                                                                                        \
  ROW(stackprof)                                                                                   \
  ROW(dart)                                                                                        \
  ROW(firefox)                                                                                     \
  ROW(v8)                                                                                          \
  ROW(trace)                                                                                       \
  ROW(gecko)                                                                                       \
  ROW(austin)                                                                                      \
  ROW(pprof)                                                                                       \
  ROW(bpftrace)                                                                                    \
  ROW(bcc)                                                                                         \
  ROW(dtrace)                                                                                      \
  ROW(perf)                                                                                        \
  ROW(folded)

#define DECLARE(id) extern const EmberFormat ember_format_##id;
#define LIST(id) &ember_format_##id,

FOR_EACH_FORMAT(DECLARE)

const EmberFormat *const *
ember_formats_get_all(void)
{
  static const EmberFormat *const rows[] = { FOR_EACH_FORMAT(LIST) NULL };

  return rows;
}

const EmberFormat *
ember_formats_find(const char *id)
{
  for (const EmberFormat *const *row = ember_formats_get_all(); *row != NULL; row++) {
    if (g_strcmp0((*row)->id, id) == 0)
      return *row;
  }
  return NULL;
}

static const EmberFormat *
find_by_content(EmberStream *stream)
{
  const EmberFormat *const *row = ember_formats_get_all();
  const EmberFormat *found = NULL;

  while (found == NULL && *row != NULL) {
    gsize n_json = 0;

    while (row[n_json] != NULL && row[n_json]->sniff == NULL)
      n_json++;
    if (n_json > 0)
      found = ember_json_pick_format(stream, row, n_json);
    else if ((*row)->sniff(ember_stream_peek(stream, HEAD_BYTES)))
      found = *row;
    row += MAX(n_json, 1);
  }
  return found;
}

static char *
list_titles(void)
{
  GString *list = g_string_new(NULL);

  for (const EmberFormat *const *row = ember_formats_get_all(); *row != NULL; row++)
    g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", _((*row)->title));
  return g_string_free(list, FALSE);
}

const EmberFormat *
ember_formats_detect(EmberStream *stream, GError **error)
{
  const char *foreign = ember_foreign_explain_signature(ember_stream_peek(stream, HEAD_BYTES));
  g_autofree char *titles = NULL;

  if (ember_stream_peek(stream, 1).length == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                        _("it is empty. The profiler may still be running, or may have been "
                          "stopped before it wrote anything."));
    return NULL;
  }
  if (ember_archive_sniff(stream))
    foreign = _("it is an archive inside a folder or another archive. Open it by itself.");
  if (foreign == NULL) {
    const EmberFormat *format = find_by_content(stream);

    if (format != NULL)
      return format;
    foreign = ember_foreign_explain_content(ember_stream_peek(stream, HEAD_BYTES));
  }
  if (foreign != NULL) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, foreign);
    return NULL;
  }
  titles = list_titles();
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
              _("it is not a profile in a known format. These can be read: %s."), titles);
  return NULL;
}
