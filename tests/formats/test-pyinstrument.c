/* The figures of the recordings are those of pyinstrument's own tree. */
#include "ember-annotation.h"
#include "ember-test.h"

#define FRAME(function, file) "'" function "\\u0000" file "\\u00001'"
#define METHOD(function, class) "'" function "\\u0000a.py\\u00001\\u0001c" class "'"

static gboolean
is_library(const EmberProfile *profile, const char *name)
{
  return (ember_test_get_function(profile, name)->flags & EMBER_FUNCTION_LIBRARY) != 0;
}

static void
test_session(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pyinstrument/orders.pyisession");
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");

  ember_assert_no_warnings(profile);
  ember_assert_total(time, 41576219);
  ember_assert_total(samples, 8);
  ember_assert_costs(time, "main", 0, 21667236);
  ember_assert_costs(time, "Square.area", 14162923, 14162923);
  ember_assert_costs(time, "fib", 1999314 + 4007275, 1999314 + 4007275);
  ember_assert_costs(time, "[await]", 10703674, 10703674);
  ember_assert_costs(time, "serve", 0, 15901708);
  g_assert_cmpint(profile->start_time, ==, 1798198326073993200);
  g_assert_cmpint(profile->end_time - profile->start_time, ==, 41576219);
}

static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pyinstrument/orders.pyisession");
  g_autoptr(EmberSnapshot) worker = ember_test_snapshot_of_parts(profile, NULL, "Worker");

  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->parts[0].thread, >, G_MAXUINT32);
  g_assert_false(ember_test_has_function(profile, "MainThread"));
  ember_assert_total(worker, 4007275);
}

static void
test_attributes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pyinstrument/orders.pyisession");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberAnnotation) helper = ember_annotation_new(
      snapshot, ember_test_find_function(profile, "helper"), EMBER_DETAIL_LINE);

  g_assert_cmpuint(helper->n_entries, ==, 1);
  g_assert_cmpuint(helper->entries[0].position.line, ==, 36);
  g_assert_cmpint(helper->entries[0].inclusive, ==, 5504999);
  g_assert_true(ember_test_get_function(profile, "helper")->flags & EMBER_FUNCTION_WANTS_HIDING);
  g_assert_false(ember_test_get_function(profile, "main")->flags & EMBER_FUNCTION_WANTS_HIDING);
  g_assert_true(is_library(profile, "JSONEncoder.encode"));
  g_assert_false(is_library(profile, "main"));
}

static void
test_without_detail(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_with("pyinstrument/orders.pyisession", &(EmberLoadOptions){ 0 });
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");

  ember_assert_self(time, "Square.area", 14162923);
  ember_assert_self(samples, "Square.area", 2);
}

static void
test_heaviest_class(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("{'frame_records': [[[" METHOD("f", "Often") "], 1], [[" METHOD(
          "f", "Long") "], 3],"
                       " [[" METHOD("f", "Often") ", '[out-of-context]'], 1]]}");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "Long.f 4000000000\nLong.f;[out-of-context] 1000000000\n");
}

static void
test_library_code(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'frame_records': ["
      " [[" FRAME("typed", "<stdin>") "," FRAME(
          "cell",
          "<ipython-input-1>") "], 1],"
                               " [[" FRAME("installed", "/env/lib/a.py") "," FRAME(
                                   "generated",
                                   "<string>") "], 1],"
                                               " [[" FRAME("neighbour", "/env2/a.py") "," FRAME(
                                                   "frozen",
                                                   "<frozen os>") "], 1]],"
                                                                  " 'sys_prefixes': ['/env', '']}");

  g_assert_false(is_library(profile, "typed"));
  g_assert_false(is_library(profile, "cell"));
  g_assert_false(is_library(profile, "neighbour"));
  g_assert_true(is_library(profile, "installed"));
  g_assert_true(is_library(profile, "generated"));
  g_assert_true(is_library(profile, "frozen"));
}

static void
test_rendered(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pyinstrument/orders.json");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 37569000);
  ember_assert_costs(snapshot, "main", 0, 21667000);
  ember_assert_costs(snapshot, "fib", 1999000, 1999000);
  ember_assert_self(snapshot, "Square.area", 14163000);
  ember_assert_self(snapshot, "[await]", 10704000);
  g_assert_true(is_library(profile, "dumps"));
  g_assert_false(is_library(profile, "serve"));
  g_assert_false(profile->features & EMBER_HAS_TIMES);
}

static void
test_rendered_synthetic_nodes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'root_frame': {'function': '[root]', 'time': 0.000013, 'children': ["
      " {'children': [{'function': 'f', 'time': 0.000009, 'children': ["
      "   {'function': '[self]', 'time': 0.000002}, {'function': 'g', 'time': 0.000004}]}],"
      "  'function': 'One', 'file_path': '<thread>', 'line_no': 1, 'time': 0.000009},"
      " {'function': 'Two', 'file_path': '<thread>', 'line_no': 2, 'time': 0.000003, 'children': ["
      "  {'function': 'h', 'time': 0.000003, 'children': [{'function': 'g', 'time': 0.000004}]}]}"
      "]}}");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  ember_assert_folded(snapshot, "f 5000\nf;g 4000\nh;g 4000\n");
}

static void
test_rendered_deep(void)
{
  const guint depth = 50000;
  g_autoptr(GString) text = g_string_new("{'root_frame': ");
  g_autoptr(EmberProfile) profile = NULL;

  for (guint i = 0; i < depth; i++)
    g_string_append(text, "{'function': 'f', 'time': 1, 'children': [");
  for (guint i = 0; i < depth; i++)
    g_string_append(text, "]}");
  profile = ember_test_load_json(g_string_append(text, "}")->str);
  g_assert_cmpuint(profile->nodes.length, ==, depth + 1);
  g_assert_cmpint(profile->parts[0].totals[0], ==, 1000000000);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'frame_records': [[['f'], 1], [['f'], -1], [['f']], 7, [[], 2], [['f', 3], 4], [['f'], 8");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "(unknown) 2000000000\nf 1000000000\nf;(unknown) 4000000000\n");
  ember_assert_warning(profile, "skipped a record");
  ember_assert_warning(profile, "not text");
  g_assert_cmpuint(profile->warnings->len, ==, 3);
}

static void
test_refusals(void)
{
  ember_assert_json_refused("{'start_call_stack': []}", EMBER_ERROR_EMPTY, "frame_records");
  ember_assert_json_refused("{'frame_records': []}", EMBER_ERROR_EMPTY, "pyinstrument");
  ember_assert_json_refused("{'root_frame': null}", EMBER_ERROR_EMPTY, "pyinstrument");
}

static void
test_namesakes(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("{'frame_records': [[['<lambda>\\u0000a.py\\u00003'], 1],"
                           " [['<lambda>\\u0000a.py\\u00009'], 2]]}");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(snapshot->n_listed, ==, 2);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pyinstrument/session", test_session);
  g_test_add_func("/pyinstrument/threads", test_threads);
  g_test_add_func("/pyinstrument/attributes", test_attributes);
  g_test_add_func("/pyinstrument/without-detail", test_without_detail);
  g_test_add_func("/pyinstrument/heaviest-class", test_heaviest_class);
  g_test_add_func("/pyinstrument/library-code", test_library_code);
  g_test_add_func("/pyinstrument/rendered", test_rendered);
  g_test_add_func("/pyinstrument/rendered/synthetic-nodes", test_rendered_synthetic_nodes);
  g_test_add_func("/pyinstrument/rendered/deep", test_rendered_deep);
  g_test_add_func("/pyinstrument/damage", test_damage);
  g_test_add_func("/pyinstrument/refusals", test_refusals);
  g_test_add_func("/pyinstrument/namesakes", test_namesakes);
  return g_test_run();
}
