/* Snapshots, and functions by name. */
#include "ember-my-code.h"
#include "ember-test.h"

EmberQuery *
ember_test_query(const EmberProfile *profile, const char *event, const char *parts)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberMetric) metric = ember_metric_new(profile, event, NULL, &error);
  EmberQuery *query = ember_query_new(profile);

  g_assert_no_error(error);
  ember_query_set_metric(query, metric);
  if (parts != NULL)
    ember_query_parse_parts(query, parts, &error);
  g_assert_no_error(error);
  return query;
}

EmberSnapshot *
ember_test_run_query(const EmberQuery *query)
{
  g_autoptr(GError) error = NULL;
  EmberSnapshot *snapshot = ember_snapshot_new(query, NULL, &error);

  g_assert_no_error(error);
  return snapshot;
}

EmberSnapshot *
ember_test_snapshot_of_parts(const EmberProfile *profile, const char *event, const char *parts)
{
  g_autoptr(EmberQuery) query = ember_test_query(profile, event, parts);

  return ember_test_run_query(query);
}

EmberSnapshot *
ember_test_snapshot(const EmberProfile *profile, const char *event)
{
  return ember_test_snapshot_of_parts(profile, event, NULL);
}

static guint
count_functions(const EmberProfile *profile, const char *name, guint32 *last)
{
  guint count = 0;

  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (g_str_equal(profile->functions[id].name, name)) {
      *last = id;
      count++;
    }
  }
  return count;
}

gboolean
ember_test_has_function(const EmberProfile *profile, const char *name)
{
  guint32 id;

  return count_functions(profile, name, &id) > 0;
}

guint32
ember_test_find_function(const EmberProfile *profile, const char *name)
{
  guint32 id = EMBER_NONE;
  const guint count = count_functions(profile, name, &id);

  if (count != 1)
    g_error("Expected one function named \"%s\", found %u", name, count);
  return id;
}

const EmberFunctionInfo *
ember_test_get_function(const EmberProfile *profile, const char *name)
{
  return &profile->functions[ember_test_find_function(profile, name)];
}

EmberCosts
ember_test_get_costs(const EmberSnapshot *snapshot, const char *name)
{
  return snapshot->costs[ember_test_find_function(snapshot->profile, name)];
}

static char *
fold_frame(const EmberProfile *profile, const EmberStacks *stacks, guint32 leaf)
{
  const EmberFrames *frames = stacks->frames;
  GString *line = g_string_new(NULL);

  for (guint32 frame = leaf; frame != EMBER_ROOT; frame = frames->parent[frame]) {
    if (frame != leaf)
      g_string_prepend_c(line, ';');
    g_string_prepend(line, profile->functions[frames->function[frame]].name);
  }
  g_string_append_printf(line, " %" G_GINT64_FORMAT "\n", stacks->self[leaf]);
  return g_string_free(line, FALSE);
}

static int
compare_lines(gconstpointer a, gconstpointer b)
{
  return strcmp(*(const char *const *) a, *(const char *const *) b);
}

char *
ember_test_fold(const EmberSnapshot *snapshot)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(snapshot);
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

  for (guint32 frame = 0; frame < stacks->frames->length; frame++) {
    if (stacks->self[frame] != 0)
      g_ptr_array_add(lines, fold_frame(snapshot->profile, stacks, frame));
  }
  g_ptr_array_sort(lines, compare_lines);
  g_ptr_array_add(lines, NULL);
  return g_strjoinv("", (char **) lines->pdata);
}

void
ember_assert_json_event_stacks(const char *json, const char *event, const char *folded,
                               const char *warning)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, event);

  ember_assert_folded(snapshot, folded);
  if (warning != NULL)
    ember_assert_warning(profile, warning);
  else
    ember_assert_no_warnings(profile);
}

void
ember_assert_json_stacks(const char *json, const char *folded, const char *warning)
{
  ember_assert_json_event_stacks(json, NULL, folded, warning);
}

guint8 *
ember_test_find_libraries(const EmberProfile *profile, const char *show, const char *hide)
{
  const EmberMyCode my_code = { TRUE, (GStrv) (const char *[]){ show, NULL },
                                (GStrv) (const char *[]){ hide, NULL } };
  guint8 *libraries;

  g_assert_true(ember_my_code_find_libraries(&my_code, profile, &libraries, NULL, NULL));
  return libraries;
}
