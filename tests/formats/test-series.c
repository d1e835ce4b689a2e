/* Marks and counters: as Trace Event and the Firefox Profiler write them, and through joining. */
#include "ember-renaming.h"
#include "ember-runs.h"
#include "ember-test.h"

#define SPAN "{'ph':'X','name':'main','pid':1,'tid':1,'ts':1,'dur':9}"

static void
assert_series(const char *json, const char *expected)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);

  ember_assert_no_warnings(profile);
  ember_assert_series(profile, expected);
}

static void
test_async_spans(void)
{
  /* Ends may come first in the file. Ids hold within a category, and within a process unless they
   * are global. */
  assert_series("[" SPAN ","
                "{'ph':'e','cat':'net','name':'get','id':'a','pid':1,'ts':5,'args':{'code':200}},"
                "{'ph':'b','cat':'net','name':'get','id':'a','pid':1,'ts':2,'args':{'url':'u'}},"
                "{'ph':'b','cat':'net','name':'dns','id':'a','pid':1,'ts':3},"
                "{'ph':'e','cat':'other','name':'dns','id':'a','pid':1,'ts':4},"
                "{'ph':'e','cat':'net','name':'dns','id':'a','pid':2,'ts':4},"
                "{'ph':'S','cat':'net','name':'ipc','id2':{'global':'a'},'pid':1,'ts':6},"
                "{'ph':'F','cat':'net','name':'ipc','id2':{'global':'a'},'pid':2,'ts':7}]",
                "net[] get@2000..5000{url: u,code: 200} dns@3000.. ipc@6000..7000\n");
}

static void
test_instants_and_counters(void)
{
  assert_series(
      "[" SPAN ",{'ph':'M','name':'process_name','pid':2,'args':{'name':'GPU'}},"
      "{'ph':'I','cat':'blink.user_timing','name':'ready','pid':1,'ts':4},"
      "{'ph':'R','cat':'blink.user_timing','name':'fetchStart','pid':2,'ts':3},"
      "{'ph':'C','name':'pets','pid':1,'ts':3,'args':{'cats':2.5,'mood':'good'}},"
      "{'ph':'C','name':'pets','pid':1,'ts':2,'args':{'cats':-1}},"
      "{'ph':'C','name':'load','id':7,'pid':1,'ts':2,'args':{'value':NaN}},"
      "{'ph':'C','name':'load','id':7,'pid':1,'ts':3,'args':{'value':4}},"
      "{'ph':'I','name':'UpdateCounters','pid':1,'ts':5,'args':{'data':{'jsHeapSizeUsed':64}}}]",
      "*User Timing[] ready@4000\n"
      "User Timing[GPU 2] fetchStart@3000\n"
      "pets: cats[] -1@2000 2.5@3000\n"
      "load 7[] 4@3000\n"
      "*JS heap[]bytes 64@5000\n");
}

static void
test_event_on_each_line(void)
{
  assert_series(SPAN "\n{'ph':'i','name':'tick','pid':1,'ts':4}\n", "Marks[] tick@4000\n");
}

static void
test_firefox(void)
{
  assert_series(
      "{'meta':{'preprocessedProfileVersion':60,'interval':1,'startTime':1,"
      "'categories':[{'name':'DOM'}],"
      "'markerSchema':[{'name':'Text','fields':[{'key':'name','format':'unique-string'}]}]},"
      "'counters':[{'name':'malloc','category':'Memory','pid':'4',"
      "'samples':{'timeDeltas':[1,1],'count':[100,-30]}},"
      "{'name':'cpu','category':'CPU','sampleGroups':[{'samples':{'time':[1,2],'count':[5,6]}}]}],"
      "'threads':[{'name':'Main','pid':4,'tid':4,'samples':{'stack':[null],'time':[0]}},"
      "{'name':'Worker','pid':4,'tid':5,'markers':{'name':[0,1,1,0],'phase':[1,2,3,0],"
      "'startTime':[1,2,0,5],'endTime':[3,0,4,9],'category':[0,0,0,0],"
      "'data':[{'type':'UserTiming','name':'lap','entryType':'measure'},"
      "{'type':'Text','name':2},null,{'type':'Other','name':2}]}}],"
      "'shared':{'stringArray':['Marker','Event','click']}}",
      "*User Timing[Worker (5)] lap@2000000..4000000\n"
      "DOM[Worker (5)] Event@3000000..5000000{name: click} Marker@6000000{name: 2}\n"
      "*malloc[Process 4]bytes 100@2000000 70@3000000\n"
      "cpu[] 5@2000000 6@3000000\n");
}

static const char marked[] = "[{\"ph\":\"X\",\"name\":\"_Z1fv\",\"ts\":10,\"dur\":5},"
                             "{\"ph\":\"b\",\"name\":\"open\",\"id\":1,\"ts\":1},"
                             "{\"ph\":\"C\",\"name\":\"n\",\"ts\":99,\"args\":{\"n\":3}}]";

static void
test_cost_nothing(void)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(marked, strlen(marked));
  g_autoptr(EmberProfile) lean = ember_load_bytes("input", bytes, &(EmberLoadOptions){ 0 }, NULL);
  g_autoptr(EmberProfile) profile = ember_test_load_text(marked);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(lean->n_series, ==, 0);
  g_assert_cmpuint(profile->n_series, ==, 2);
  ember_assert_folded(snapshot, "_Z1fv 5000\n");
  g_assert_cmpuint(profile->n_parts, ==, 1);
  g_assert_cmpint(profile->start_time, ==, 10000);
  g_assert_cmpint(profile->end_time, ==, 15000);
}

static void
test_renaming_and_runs(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(marked);
  g_autoptr(EmberProfile) renamed = ember_profile_rename(profile, EMBER_RENAME_DEMANGLE, NULL);
  g_autoptr(EmberProfile) joined =
      ember_runs_join((const EmberProfile *[]){ profile, renamed }, 2, NULL);

  g_assert_true(renamed != profile);
  ember_assert_series(renamed, "Marks[] open@1000..\nn[] 3@99000\n");
  /* Each run's clock starts with its costs. */
  ember_assert_series(joined,
                      "Marks[] open@-9000..\nn[] 3@89000\nMarks[] open@-9000..\nn[] 3@89000\n");
  g_assert_cmpuint(joined->series[1].run, ==, 0);
  g_assert_cmpuint(joined->series[2].run, ==, 1);
}

static void
test_several_files(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *other = g_strdelimit(g_strdup(marked), "3", '4');
  g_autofree char *first = ember_test_folder_write(folder, "a.json", marked, -1);
  g_autofree char *second = ember_test_folder_write(folder, "b.json", other, -1);
  g_autoptr(EmberProfile) profile =
      ember_load((const char *[]){ first, second, NULL },
                 &(EmberLoadOptions){ .keep = EMBER_KEEP_ALL }, NULL, NULL);

  ember_assert_series(profile,
                      "Marks[] open@1000..\nn[] 3@99000\nMarks[] open@1000..\nn[] 4@99000\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/series/async-spans", test_async_spans);
  g_test_add_func("/series/instants-and-counters", test_instants_and_counters);
  g_test_add_func("/series/event-on-each-line", test_event_on_each_line);
  g_test_add_func("/series/firefox", test_firefox);
  g_test_add_func("/series/cost-nothing", test_cost_nothing);
  g_test_add_func("/series/renaming-and-runs", test_renaming_and_runs);
  g_test_add_func("/series/several-files", test_several_files);
  return g_test_run();
}
