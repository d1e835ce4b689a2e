/* The inputs are model-written, one for each generation of the format. */
#include "ember-test.h"

static EmberProfile *
assert_stacks(const char *lines, const char *time, const char *bytes)
{
  EmberProfile *profile = ember_test_load_json(lines);
  g_autoptr(EmberSnapshot) in_time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) in_bytes = ember_test_snapshot(profile, "bytes");

  g_assert_cmpstr(profile->format, ==, "dftracer");
  ember_assert_folded(in_time, time);
  ember_assert_folded(in_bytes, bytes);
  return profile;
}

static void
test_quoted_numbers(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "[\n"
      " {'name':'write','cat':'POSIX','pid':'0','tid':'2','ts':'1698080323825066','dur':'10',"
      "'ph':'X','args':{'hostname':'node1','ret':'512','fname':'/data/a'}}\n"
      "{'name':'read','cat':'POSIX','pid':'0','tid':'2','ts':'1698080323825066','dur':'3',"
      "'ph':'X','args':{'hostname':'node2','ret':'-1'}}\n",
      "read 3000\nwrite 10000\n", "write 512\n");

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(profile->parts[0].name, ==, "Process 0 · Thread 2 · node1");
  g_assert_cmpstr(ember_test_get_function(profile, "write")->object, ==, "POSIX");
  g_assert_cmpstr(profile->parts[0].samples.details[0], ==, "file: /data/a\nbytes: 512\nret: 512");
}

static void
test_hashes(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "[\n"
      "{'name':'HH','cat':'dftracer','pid':5,'tid':5,'ph':'M',"
      "'args':{'name':'node1','value':18446744073709551615}}\n"
      "{'name':'SH','cat':'dftracer','ph':'M','args':{'name':'./sim;-n;4','value':1}}\n"
      "{'name':'start','cat':'dftracer','pid':5,'tid':5,'ts':0,'dur':0,'ph':'X',"
      "'args':{'cmd_hash':1}}\n"
      "{'name':'FH','cat':'dftracer','ph':'M','args':{'name':'/data/a','value':1}}\n"
      "{'name':'fread','cat':'STDIO','pid':5,'tid':5,'ts':10,'dur':2,'ph':'X',"
      "'args':{'hhash':18446744073709551615,'fhash':1,'ret':3,'size':8,'level':2}}\n"
      "{'name':'FH','cat':'dftracer','ph':'M','args':{'name':'/data/b','value':1}}\n"
      "{'name':'open','cat':'POSIX','pid':5,'tid':5,'ts':12,'dur':3,'ph':'X',"
      "'args':{'hhash':18446744073709551615,'fhash':1,'ret':7}}\n"
      "{'name':'load','cat':'app','pid':5,'tid':5,'ts':10,'dur':9,'ph':'X',"
      "'args':{'hhash':18446744073709551615}}\n"
      "]\n",
      "load 4000\nload;fread 2000\nload;open 3000\n", "load;fread 24\n");

  ember_assert_no_warnings(profile);
  g_assert_false(ember_test_has_function(profile, "start"));
  g_assert_cmpstr(profile->command, ==, "./sim -n 4");
  g_assert_cmpstr(profile->parts[0].name, ==, "Process 5 · node1");
  ember_assert_contains(profile->parts[0].samples.details[1], "file: /data/a");
  ember_assert_contains(profile->parts[0].samples.details[2], "file: /data/b");
}

static void
test_aggregates(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "{'name':'PR','cat':'dftracer','type':1,'pid':5,'tid':5,'ph':4,"
      "'args':{'name':'rank','value':'3'}}\n"
      "{'name':'read','cat':'POSIX','type':3,'pid':5,'tid':5,'ts':0,'ph':3,"
      "'args':{'dft_cnt':4,'dur_sum':10,'dur_max':5,'ret':100}}\n"
      "{'name':'read','cat':'POSIX','pid':5,'tid':5,'ts':5,'ph':'C',"
      "'args':{'dft_cnt':2,'dur':3,'ret_sum':50}}\n"
      "{'name':'cpu','cat':'sys','type':7,'pid':5,'tid':5,'ts':1,'ph':2,'args':{'user':3}}\n"
      "{'name':'step','cat':'app','type':6,'pid':5,'tid':5,'ts':0,'dur':7,'ph':1}\n",
      "read 16000\nstep 7000\n", "read 450\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_calls(snapshot, "read", 6);
  g_assert_cmpstr(profile->parts[0].name, ==, "Rank 3 · Process 5");
}

static void
assert_unit(const char *time, const char *unit, const char *expected)
{
  g_autofree char *end = g_strdup_printf(
      "{'name':'end','cat':'dftracer','ts':0,'ph':1,'args':{'cfg':{'time_metric':'%s'}}}\n", unit);
  g_autofree char *lines = g_strdup_printf("{'name':'a','cat':'app','ts':%s,'dur':7,'ph':1}\n%s",
                                           time, *unit != '\0' ? end : "");

  ember_profile_unref(assert_stacks(lines, expected, ""));
}

static void
test_units(void)
{
  assert_unit("1744611912981173001", "NS", "a 7\n");
  assert_unit("12", "NS", "a 7\n");
  assert_unit("12", "MS", "a 7000000\n");
  assert_unit("1744611912", "SEC", "a 7000000000\n");
  /* A crash lost the last record. */
  assert_unit("1744611912981173001", "", "a 7\n");
  assert_unit("1744611912981173", "", "a 7000\n");
  assert_unit("1744611912981", "", "a 7000000\n");
}

static void
test_bad_lines(void)
{
  g_autoptr(EmberProfile) profile =
      assert_stacks("[\r\n{'name':'a'b','cat':'app','ts':0,'dur':1,'ph':'X'}\r\n"
                    "{'name':'c','cat':'app','ts':1,'dur':2,'ph':'X'}\r\n\r\n"
                    "{'name':'d','cat':'app','ts':3,'dur':3,'ph':'X'}\r\n"
                    "{'name':'cut','cat':'ap",
                    "a\"b 1000\nc 2000\nd 3000\n", "");

  ember_assert_warning(profile, "line 2: a JSON string holds a quote");
  ember_assert_warning(profile, "line 6: skipped a line");
}

static void
test_not_a_trace_array(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("[\n{'name':'a','ts':0,'ph':'B'},\n{'name':'a','ts':1,'ph':'E'}\n]\n");

  g_assert_cmpstr(profile->format, ==, "trace-event");
}

static void
test_not_a_trace_object(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("{'traceEvents':[{'name':'a','ts':0,'dur':9,'ph':'X'},\n"
                           "{'name':'b','cat':'POSIX','ts':1,'dur':3,'ph':'X'}\n]}");

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(profile->format, ==, "trace-event");
}

static void
test_halves(void)
{
  g_autoptr(EmberProfile) profile =
      assert_stacks("{'name':'read','cat':'POSIX','ts':0,'ph':'B'}\n"
                    "{'name':'read','cat':'POSIX','ts':4,'ph':'E','args':{'ret':7}}\n"
                    "{'name':'idle','ts':4,'ph':'B'}\n{'ts':5,'ph':'E'}\n",
                    "idle 1000\nread 4000\n", "read 7\n");

  ember_assert_no_warnings(profile);
}

static void
test_bad_first_line(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks("{'name':'cut sh\n"
                                                  "{'name':'b','ts':1,'dur':3,'ph':'X'}\n"
                                                  "{'name':'a','ts':0,'dur':9,'ph':'X'}\n",
                                                  "a 6000\na;b 3000\n", "");

  ember_assert_warning(profile, "line 1: skipped");
}

static void
test_span_without_host(void)
{
  g_autoptr(EmberProfile) profile =
      assert_stacks("{'name':'HH','ph':'M','args':{'name':'node1','value':1}}\n"
                    "{'name':'b','ts':1,'dur':3,'ph':'X'}\n"
                    "{'name':'a','ts':0,'dur':9,'ph':'X','args':{'hhash':1}}\n",
                    "a 6000\na;b 3000\n", "");

  g_assert_cmpuint(profile->n_parts, ==, 1);
}

static void
test_long_line(void)
{
  g_autofree char *text =
      g_strdup_printf("{'ph': 'X', 'cat': 'POSIX', 'name': 'a', 'ts': 0, 'dur': 1}\n"
                      "{'ph': 'X', 'cat': 'POSIX', 'name': 'b', 'ts': 1, 'dur': 1%*s}\n",
                      4 << 20, "");

  ember_assert_json_stacks(text, "a 1000\n", "line 2: skipped a line");
}

#define STDIO(name, phase, arguments)                                                              \
  "{'name':'" name "','cat':'STDIO','ts':0,'ph':" #phase ",'args':{" arguments "}}\n"

static void
test_stdio(void)
{
  static const struct {
    const char *line;
    const char *bytes;
    const char *warning;
  } cases[] = {
    { STDIO("fread", 3,
            "'dft_cnt':2,'size_min':8,'size_max':8,'size_sum':16,'ret_min':50,'ret_max':150,'ret_"
            "sum':200"),
      "fread 1600\n" },
    { STDIO("fwrite", 3, "'dft_cnt':2,'size_min':3,'size_max':8,'size_sum':11,'ret':2"),
      "fwrite 22\n" },
    { STDIO("fread", 3,
            "'dft_cnt':2,'size_min':2,'size_max':4,'size_sum':6,'ret_min':1,'ret_max':9,'ret_sum':"
            "10"),
      "fread 30\n", "estimated" },
    { STDIO("fgets", 1, "'num':512,'ret_len':80"), "fgets 80\n" },
    { STDIO("fgets", 3, "'dft_cnt':3,'num_sum':1536,'ret_len_sum':90"), "fgets 90\n" },
    { STDIO("fputs", 1, "'str_len':40,'ret':1") STDIO("fputs", 1, "'str_len':7,'ret':-1"),
      "fputs 40\n" },
    { STDIO("fputs", 3, "'dft_cnt':3,'str_len':40,'ret':1"), "fputs 120\n" },
    { STDIO("fgetc", 1, "'ret':65") STDIO("fgetc", 1, "'ret':-1"), "fgetc 1\n" },
    { STDIO("fgetc", 3, "'dft_cnt':9,'ret_min':-1,'ret_max':99"), "fgetc 8\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    ember_assert_json_event_stacks(cases[i].line, "bytes", cases[i].bytes, cases[i].warning);
}

static void
test_cr_line_ends(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "[\r{'name':'read','cat':'POSIX','ts':1,'dur':2,'ph':'X','args':{'ret':7}}\r{'broken\r"
      "{'name':'read','cat':'POSIX','ts':4,'dur':2,'ph':'X','args':{'ret':3}}\r");
  g_autoptr(EmberSnapshot) bytes = ember_test_snapshot(profile, "bytes");

  ember_assert_total(bytes, 10);
  g_assert_cmpstr(ember_test_get_function(profile, "read")->object, ==, "POSIX");
  ember_assert_warning(profile, "line 3");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dftracer/quoted-numbers", test_quoted_numbers);
  g_test_add_func("/dftracer/hashes", test_hashes);
  g_test_add_func("/dftracer/aggregates", test_aggregates);
  g_test_add_func("/dftracer/cr-line-ends", test_cr_line_ends);
  g_test_add_func("/dftracer/units", test_units);
  g_test_add_func("/dftracer/bad-lines", test_bad_lines);
  g_test_add_func("/dftracer/not-a-trace-array", test_not_a_trace_array);
  g_test_add_func("/dftracer/not-a-trace-object", test_not_a_trace_object);
  g_test_add_func("/dftracer/halves", test_halves);
  g_test_add_func("/dftracer/bad-first-line", test_bad_first_line);
  g_test_add_func("/dftracer/span-without-host", test_span_without_host);
  g_test_add_func("/dftracer/long-line", test_long_line);
  g_test_add_func("/dftracer/stdio", test_stdio);
  return g_test_run();
}
