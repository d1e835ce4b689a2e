/* Raw Gecko profiles. The values of the recording are from a separate script. */
#include "ember-test.h"

/* One sample in each of the first two stacks, with the rows before their schemas. */
#define THREAD(tid, inner)                                                                         \
  "{'name':'T','pid':" #tid ",'tid':" #tid ","                                                     \
  "'samples':{'data':[[0,1],[1,2,7]],'schema':{'stack':0,'time':1,'threadCPUDelta':2}},"           \
  "'stackTable':{'data':[[0],[1,0],[2,0]],'schema':{'frame':0,'prefix':1}},"                       \
  "'frameTable':{'data':[[0],[1,9],[2]],'schema':{'location':0,'line':1}},"                        \
  "'stringTable':['(root)','" inner "','unsampled']}"
#define META(start)                                                                                \
  "'meta':{'interval':0.5,'startTime':" #start ",'sampleUnits':{'threadCPUDelta':'µs'}}"

static void
test_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("firefox/gecko.json");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, "time");
  g_autoptr(EmberSnapshot) cpu = ember_test_snapshot(profile, "cpu");
  const EmberFunctionInfo *prune = ember_test_get_function(profile, "prune");

  g_assert_cmpstr(profile->format, ==, "gecko");
  ember_assert_no_warnings(profile);
  ember_assert_total(samples, 36);
  ember_assert_total(time, 360000000);
  ember_assert_total(cpu, 132338313);
  ember_assert_inclusive(samples, "season", 28);
  ember_assert_inclusive(samples, "prune", 25);
  g_assert_cmpstr(prune->file, ==, "file:///home/user/demo/web/orchard.html");
  g_assert_cmpuint(prune->line, ==, 3);
  g_assert_cmpuint(prune->column, ==, 15);
  g_assert_cmpstr(profile->parts[1].name, ==, "file:// Content · GeckoMain (32085)");

  g_assert_cmpuint(profile->n_series, ==, 1);
  g_assert_cmpstr(profile->series[0].marks[0].name, ==, "season");
  g_assert_cmpint(profile->series[0].marks[0].end - profile->series[0].marks[0].start, ==,
                  1018872570 - 619323523);
}

/* Each process has its own start and libraries, which may follow its threads and its children. */
static void
test_processes(void)
{
  g_autofree char *json =
      g_strdup_printf("{'processes':[{'threads':[%s],'processes':[{%s,'threads':[%s]}],%s,"
                      "'libs':[{'start':32,'end':33,'path':'/two'}]}],"
                      "'libs':[{'start':16,'end':64,'path':'/one'}],%s,'threads':[%s]}",
                      THREAD(2, "0x20"), META(300), THREAD(3, "f (a (b).js:4:5)[1]"), META(200),
                      META(100), THREAD(1, "0x10"));
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, "time");
  g_autoptr(EmberSnapshot) cpu = ember_test_snapshot(profile, "cpu");

  ember_assert_no_warnings(profile);
  ember_assert_total(time, 3000000);
  ember_assert_folded(cpu, "(root);0x10 7000\n(root);0x20 7000\n(root);f 7000\n");
  g_assert_cmpstr(ember_test_get_function(profile, "0x10")->object, ==, "/one");
  g_assert_cmpstr(ember_test_get_function(profile, "0x20")->object, ==, "/two");
  g_assert_cmpstr(ember_test_get_function(profile, "f")->file, ==, "a (b).js");
  g_assert_false(ember_test_has_function(profile, "unsampled"));
  for (guint32 part = 0; part < 3; part++)
    g_assert_cmpint(profile->parts[part].start_time, ==, (100 * (gint64) part + 101) * 1000000);
}

static void
test_counters(void)
{
  g_autofree char *json =
      g_strdup_printf("{%s,'threads':[%s],'counters':[{'name':'malloc','category':'Memory',"
                      "'samples':{'schema':{'time':0,'count':1},'data':[[1,8],[2,4]]}}]}",
                      META(0), THREAD(7, "f"));
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);

  ember_assert_series(profile, "*malloc[Process 7]bytes 8@1000000 12@2000000\n");
}

static void
test_damage(void)
{
  ember_assert_json_stacks(
      "{" META(0) ",'threads':[{'samples':{'schema':{'stack':0},'data':[[5]]}}]}", "(unknown) 1\n",
      "a stack that the file does not list");
  ember_assert_json_stacks("{" META(0) ",'threads':[" THREAD(1, "f") "],'processes':[{'meta",
                           "(root) 1\n(root);f 1\n", "ends early");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/gecko/recording", test_recording);
  g_test_add_func("/gecko/processes", test_processes);
  g_test_add_func("/gecko/counters", test_counters);
  g_test_add_func("/gecko/damage", test_damage);
  return g_test_run();
}
