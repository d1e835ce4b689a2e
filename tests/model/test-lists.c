#include "ember-call-list.h"
#include "ember-function-list.h"
#include "ember-model-test.h"

/* "name value" for each item of @list, by their properties. */
static char *
describe(gpointer list, const char *property)
{
  GString *text = g_string_new(NULL);

  ember_test_finish_jobs();
  for (guint i = 0; i < g_list_model_get_n_items(list); i++) {
    g_autoptr(GObject) item = g_list_model_get_item(list, i);
    g_autofree char *name = NULL;
    gint64 value;

    g_object_get(item, "name", &name, property, &value, NULL);
    g_string_append_printf(text, "%s%s %" G_GINT64_FORMAT, i > 0 ? ", " : "", name, value);
  }
  return g_string_free(text, FALSE);
}

#define assert_list(list, property, expected)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = describe((list), (property));                                         \
    g_assert_cmpstr(text_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

static void
arrange(EmberFunctionList *list, EmberDocument *document, EmberOrderKey key, gboolean reversed)
{
  ember_test_settle(document);
  ember_function_list_arrange(list, ember_document_get_snapshots(document),
                              ember_search_get_matches(ember_document_get_search(document)), NULL,
                              (EmberRowOrder){ key, reversed });
}

static void
test_functions(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  g_autoptr(EmberFunctionList) list = ember_function_list_new();

  arrange(list, document, EMBER_SORT_BY_INCLUSIVE, FALSE);
  assert_list(list, "inclusive", "worker 300, draw 280, main 100, parse 60");
  arrange(list, document, EMBER_SORT_BY_SELF, TRUE);
  assert_list(list, "self", "main 10, worker 50, parse 60, draw 280");
  arrange(list, document, EMBER_SORT_BY_NAME, FALSE);
  assert_list(list, "calls", "draw 6, main 0, parse 2, worker 0");

  ember_search_set_text(ember_document_get_search(document), "LIBDRAW");
  arrange(list, document, EMBER_SORT_BY_NAME, FALSE);
  assert_list(list, "self", "draw 280");
}

static void
test_negative_costs_sort_by_size(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(
      folder, "profile", "events: Ir\nfn=small\n1 5\nfn=saved\n1 -90\nfn=grown\n1 40\n");
  g_autoptr(EmberFunctionList) list = ember_function_list_new();

  arrange(list, document, EMBER_SORT_BY_INCLUSIVE, FALSE);
  assert_list(list, "inclusive", "saved -90, grown 40, small 5");
  arrange(list, document, EMBER_SORT_BY_SELF, TRUE);
  assert_list(list, "self", "small 5, grown 40, saved -90");
}

static void
test_cycle_rows(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", ONE_CYCLE);
  g_autoptr(EmberFunctionList) list = ember_function_list_new();

  arrange(list, document, EMBER_SORT_BY_INCLUSIVE, FALSE);
  assert_list(list, "inclusive", "main 100, Cycle 1 90, even 50, odd 40");
  g_assert_cmpuint(ember_function_list_find_cycle(list, 1), ==, 1);
}

static void
note_change(GListModel *list, guint position, guint removed, guint added, GString *log)
{
  g_string_append_printf(log, "%u-%u+%u ", position, removed, added);
}

static void
test_items_are_positions(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  g_autoptr(EmberFunctionList) list = ember_function_list_new();
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(EmberFunction) first = NULL;
  g_autoptr(EmberFunction) last = NULL;

  g_signal_connect(list, "items-changed", G_CALLBACK(note_change), log);
  arrange(list, document, EMBER_SORT_BY_INCLUSIVE, FALSE);
  ember_test_finish_jobs();
  first = g_list_model_get_item(G_LIST_MODEL(list), 0);
  last = g_list_model_get_item(G_LIST_MODEL(list), 3);

  arrange(list, document, EMBER_SORT_BY_SELF, FALSE);
  ember_document_set_active_parts(document, (const guint8[]){ 1, 0 });
  arrange(list, document, EMBER_SORT_BY_SELF, FALSE);
  ember_test_finish_jobs();
  g_assert_cmpstr(log->str, ==, "0-0+4 3-1+0 ");
  g_assert_cmpint(ember_function_get_costs(first).self, ==, 60);
  g_assert_cmpuint(ember_function_get_id(last), ==, EMBER_NONE);
}

static EmberCallList *
list_calls(EmberDocument *document, EmberDirection direction, const char *name)
{
  EmberCallList *list = ember_call_list_new(direction);

  ember_call_list_arrange(list, ember_document_get_snapshots(document),
                          ember_test_find_function(ember_document_get_profile(document), name),
                          (EmberRowOrder){ EMBER_SORT_BY_INCLUSIVE });
  return list;
}

static void
test_calls(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  g_autoptr(EmberCallList) callers = list_calls(document, EMBER_CALLERS, "draw");
  g_autoptr(EmberCallList) callees = list_calls(document, EMBER_CALLEES, "main");

  assert_list(callers, "cost", "worker 250, main 30");
  assert_list(callees, "calls", "parse 2, draw 1");
}

static void
test_recursive_calls_come_last(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", ONE_CYCLE);
  g_autoptr(EmberCallList) callers = list_calls(document, EMBER_CALLERS, "even");

  assert_list(callers, "cost", "main 90, odd 160");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lists/functions", test_functions);
  g_test_add_func("/lists/negative-costs-sort-by-size", test_negative_costs_sort_by_size);
  g_test_add_func("/lists/cycle-rows", test_cycle_rows);
  g_test_add_func("/lists/items-are-positions", test_items_are_positions);
  g_test_add_func("/lists/calls", test_calls);
  g_test_add_func("/lists/recursive-calls-come-last", test_recursive_calls_come_last);
  return g_test_run();
}
