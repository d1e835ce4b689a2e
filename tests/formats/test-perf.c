/* The costs of the recordings are those that stackcollapse-perf.pl gives, or counts of lines. */
#include "ember-advice.h"
#include "ember-test.h"

#define CHAIN "\t          401200 parse+0x10 (/opt/app)\n\t          401100 run+0x20 (/opt/app)\n\n"

static gint64
sum_at_line(const EmberProfile *profile, const char *file, guint32 line)
{
  gint64 sum = 0;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 row = 0; row < samples->length; row++) {
      const EmberLocation *leaf = &profile->locations[profile->nodes.nodes[samples->ids[row]].key];

      if (leaf->line == line && g_str_has_suffix(leaf->file, file))
        sum += samples->costs[0][row];
    }
  }
  return sum;
}

static void
test_recorded_inlining(gconstpointer fixture)
{
  g_autoptr(EmberProfile) profile = ember_test_load(fixture);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree char *advice = ember_get_recording_advice(profile);
  const EmberFunctionInfo *scramble = ember_test_get_function(profile, "scramble");

  ember_assert_no_warnings(profile);
  g_assert_null(advice);
  g_assert_cmpstr(profile->events[0].name, ==, "cpu-clock:u");
  g_assert_cmpstr(profile->events[0].unit, ==, "ns");
  ember_assert_total(snapshot, 47500000);
  ember_assert_costs(snapshot, "scramble", 27500000, 27500000);
  ember_assert_costs(snapshot, "mix", 0, 27500000);
  ember_assert_costs(snapshot, "fib", 20000000, 20000000);
  g_assert_cmpstr(scramble->object, ==, "/home/user/demo/spin/spin");
  g_assert_true(scramble->flags & EMBER_FUNCTION_INLINED);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(profile->parts[0].name, ==, "spin (3629)");
  g_assert_cmpint(profile->parts[1].totals[0], ==, 20000000);
}

static void
test_recorded_source_lines(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/srcline.txt");

  g_assert_cmpint(sum_at_line(profile, "/spin.c", 13), ==, 5 * 2500000);
  g_assert_cmpint(sum_at_line(profile, "/spin.c", 14), ==, 6 * 2500000);
}

static void
test_recorded_events(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/two-events.txt");
  g_autoptr(EmberSnapshot) faults = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) clock = ember_test_snapshot(profile, "cpu-clock");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_events, ==, 3);
  g_assert_cmpstr(profile->events[0].name, ==, "page-faults/period=10/");
  g_assert_cmpstr(profile->events[2].name, ==, "samples");
  ember_assert_total(faults, 50);
  ember_assert_total(clock, 18 * 3333333);
  ember_assert_self(clock, "mix", 11 * 3333333);
  ember_assert_total(samples, 23);
  ember_assert_contains(profile->command, "perf record -q -F 300");
  g_assert_cmpstr(profile->producer, ==, "perf 6.1.195");
  g_assert_cmpstr(profile->parts[1].name, ==, "pool 1 (3633/3635)");
  g_assert_cmpint(profile->parts[1].pid, ==, 3633);
  g_assert_cmpint(profile->start_time, ==, 2334623794000);
  g_assert_cmpint(profile->end_time, ==, 2334666431000 + 3333333);
}

static void
test_recorded_without_chains(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/flat.txt");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "samples");
  g_autofree char *advice = ember_get_recording_advice(profile);

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "fib 19\nmix 19\n");
  g_assert_true(profile->features & EMBER_HAS_RUNTIME_ADDRESSES);
  ember_assert_contains(advice, "100% of the cost has no callers");
  ember_assert_contains(advice, "perf record -g");
}

static void
test_recorded_tracepoint(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/tracepoint.txt");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(profile->events[0].name, ==, "raw_syscalls:sys_enter");
  ember_assert_total(snapshot, 46);
  ember_assert_self(snapshot, "trace_syscall_enter", 46);
  ember_assert_inclusive(snapshot, "mmap64", 8);
}

static void
test_header_forms(void)
{
  static const struct {
    const char *header;
    const char *part;
    const char *event;
    gint64 period;
  } forms[] = {
    { "dd 29776 666709.771979: 10101010 cpu-clock:", "dd (29776)", "cpu-clock", 10101010 },
    { "ab 23927 [000] 184694.229089: cycles:", "ab (23927)", "cycles", 1 },
    { "iperf 27409/28744 [000] 441995.133575: cycles:", "iperf (27409/28744)", "cycles", 1 },
    { "java 19983 cycles:", "java (19983)", "cycles", 1 },
    { "V8 Worker 2 25607 4794564.109216: cycles:", "V8 Worker 2 (25607)", "cycles", 1 },
    { "go 6157 1224.147545: 250000 cpu-clock:uhH:", "go (6157)", "cpu-clock:uhH", 250000 },
    { "pool 1  4101 cycles: ", "pool 1 (4101)", "cycles", 1 },
    { "pool 1  4101        250 cycles: ", "pool 1 (4101)", "cycles", 250 },
    { "app 7/8 [001] 250 cycles:", "app (7/8)", "cycles", 250 },
    { "tmux: server   500     1.500000:          9 cycles: ", "tmux: server (500)", "cycles", 9 },
    { "app   500/501   U      1.500000123:          9 cycles: ", "app (500/501)", "cycles", 9 },
    { ":-1    -1 [002]     1.500000:          9 cycles: ", ":-1 (-1)", "cycles", 9 },
    { "app     1.500000:          9 cycles: ", "app", "cycles", 9 },
    { "app   500     1.500000:          9 ", "app (500)", "period", 9 },
    { "app   500     1.500000: ", "app (500)", "samples", 1 },
    { "add 1 21227    2000000 ", "add 1 (21227)", "period", 2000000 },
    { "app cycles: ", "app", "cycles", 1 },
    { "cc1 ", "cc1", "samples", 1 },
    { "", "input", "samples", 1 },
    { "sh 5 [0] 1.5: sched:sched_switch: prev_comm=sh ==> next_comm=cc1", "sh (5)",
      "sched:sched_switch", 1 },
    { "sh 5 1.5: 1 page-faults:     5609d3b29030 table+0x0 (/opt/app)", "sh (5)", "page-faults",
      1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *text =
        g_strconcat(forms[i].header, "\n" CHAIN, forms[i].header, "\n" CHAIN, NULL);
    g_autofree char *expected =
        g_strdup_printf("run;parse %" G_GINT64_FORMAT "\n", 2 * forms[i].period);
    g_autoptr(EmberProfile) profile = ember_test_load_text(text);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    ember_assert_no_warnings(profile);
    g_assert_cmpstr(profile->parts[0].name, ==, forms[i].part);
    g_assert_cmpstr(profile->events[0].name, ==, forms[i].event);
    ember_assert_folded(snapshot, expected);
  }
}

#define assert_reads_as(text, expected)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr(EmberProfile) profile_ = ember_test_load_text(text);                                 \
    g_autoptr(EmberSnapshot) snapshot_ = ember_test_snapshot(profile_, NULL);                      \
    ember_assert_no_warnings(profile_);                                                            \
    ember_assert_folded(snapshot_, expected);                                                      \
  }                                                                                                \
  G_STMT_END

static void
test_layouts(void)
{
  assert_reads_as("  dd 5 1.5: 2 cycles:\n401200 f (/a)\nabc g (/a)\ndd 5 1.6: 3 cycles:\n4 f (/a)",
                  "f 3\ng;f 2\n");
  assert_reads_as("          pool 1 21237      55a63371b180 mix\n"
                  "          pool 1 21237      55a63371b185 mix\n",
                  "mix 2\n");
  assert_reads_as("      55a63371b180 mix\n      55a63371b185 fib\n", "fib 1\nmix 1\n");
  assert_reads_as("a 5 1.5: 2 cycles: 7fa68b1f2d84 _dl_start+0x4 (ld.so)\n", "_dl_start 2\n");
  assert_reads_as("a 5 1.5: 2 faults:     5609d3b27004 data (/a)     7f910afae219 f+0x19 (/a)\n",
                  "f 2\n");
  assert_reads_as(
      "a 5 1.5: raw_syscalls:sys_exit: NR 3 = 0 ffffffff81448411 f ([kernel.kallsyms])\n"
      "a 5 1.6: raw_syscalls:sys_exit: 8 = 0\n",
      "(unknown) 1\nf 1\n");
  assert_reads_as("a 5 1.5: 2 cycles:           401200 f+0x1 (/a) ilen: 2 insn: 89 c1\n", "f 2\n");
  assert_reads_as("a 5 1.5: 2 cycles: \n\na 5 1.6: 3 cycles: \n" CHAIN "|7   for (;;)\n",
                  "(unknown) 2\nrun;parse 3\n");
  assert_reads_as("a 5 1.5: 2 cycles:\n\n" CHAIN, "run;parse 2\n");
  assert_reads_as("a 5 1.5: cycles:\n\t          401200\n", "0x401200 1\n");
}

static void
test_commands_that_look_like_fields(void)
{
  assert_reads_as("# cmdline : perf record\n# 3 5 1.5: 2 cycles:\n" CHAIN, "run;parse 2\n");
  assert_reads_as("             cc1  7685          3      55c3d50311aa add (/a)\n", "add 3\n");
  assert_reads_as("    tmux: server  7685          3      55c3d50311aa add (/a)\n", "add 3\n");
  assert_reads_as("              dd  7685 U     cycles:      55c3d50311aa add (/a)\n"
                  "              sh  7686 U     cycles:      55c3d50311aa add (/a)\n",
                  "add 2\n");
}

static void
test_few_fields(void)
{
  assert_reads_as("cpu-clock:ppp:      55c3d50311aa add+0x21 (/a)\n", "add 1\n");
  assert_reads_as(" 7815                0     559cba25519c add+0x13\n"
                  " 7815     7f1f6b370000     559cba25519c add+0x13\n",
                  "add 2\n");
  assert_reads_as("            1f2a add\n            1f3b add\n", "add 2\n");
}

static void
test_frames(void)
{
  static const struct {
    const char *frame;
    const char *name;
    const char *object;
    EmberFunctionFlags flags;
  } frames[] = {
    { "f(int) const+0x1a (/my (old) dir/a.so)", "f(int) const", "/my (old) dir/a.so", 0 },
    { "(anonymous namespace)::f(int)", "(anonymous namespace)::f(int)", "", 0 },
    { "pkg.(*T).Run+0x3 (/bin/a (deleted))", "pkg.(*T).Run", "/bin/a", 0 },
    { "f+0x3 (/lib/c.so+0x2724a)", "f", "/lib/c.so", 0 },
    { "[unknown] ([unknown])", "[unknown]", "[unknown]", 0 },
    { "gettime+0x1 ([vdso])", "gettime", "[vdso]", 0 },
    { "schedule+0x1 ([kernel.kallsyms])", "schedule", "[kernel.kallsyms]", EMBER_FUNCTION_KERNEL },
    { "f (/lib/modules/x.ko.xz)", "f", "/lib/modules/x.ko.xz", EMBER_FUNCTION_KERNEL },
    { "JS:*f /a.js:1:2+0x5 (/tmp/perf-7.map)", "JS:*f /a.js:1:2", "/tmp/perf-7.map",
      EMBER_FUNCTION_JIT },
    { "P::operator->+0x5 (/tmp/perf-7.map)", "P::operator->", "/tmp/perf-7.map",
      EMBER_FUNCTION_JIT },
    { "lonely+0x5 (inlined)", "lonely", "", EMBER_FUNCTION_INLINED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++) {
    g_autofree char *text = g_strdup_printf("a 5 1.5: cycles:\n\t 7f00 %s\n\n", frames[i].frame);
    g_autoptr(EmberProfile) profile = ember_test_load_text(text);
    const EmberFunctionInfo *function = ember_test_get_function(profile, frames[i].name);

    g_assert_cmpstr(function->object, ==, frames[i].object);
    g_assert_cmpint(function->flags, ==, frames[i].flags);
    g_assert_cmpuint(profile->locations[profile->nodes.nodes[1].key].address, ==, 0x7f00);
  }
  assert_reads_as("a 5 1.5: cycles:\n\t 7f00 A::run->B::get->C::at (/tmp/perf-5.map)\n",
                  "A::run;B::get;C::at 1\n");
}

static void
test_thread_takes_its_last_name(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "perf-exec 9 1.5: cycles:\n" CHAIN "sh 7 1.6: cycles:\n" CHAIN "make 9 1.7: cycles:\n" CHAIN);

  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(profile->parts[0].name, ==, "sh (7)");
  g_assert_cmpstr(profile->parts[1].name, ==, "make (9)");
}

static void
test_cut_samples(void)
{
  static const char *const ends[] = {
    "app 500 2.00",
    "app 500 2.000000: 1",
    "app 500 2.000000: 100 cyc",
    "app 500 2.000000: 100 cycles:",
    "app 500 2.000000: 100 cycles:u: \n\t    4012",
    "app 500 2.000000: 100 cycles:u: \n\t    401200 parse+0x10 (/opt/app)\n\t  401100 ru",
    "app 500 2.000000: 100 cycles:u: \n\t    401200 parse+0x10 (/opt/a",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
    g_autofree char *text = g_strconcat("app 500 1.000000: 7 cycles:u: \n" CHAIN, ends[i], NULL);
    g_autoptr(EmberProfile) profile = ember_test_load_text(text);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    ember_assert_folded(snapshot, "run;parse 7\n");
    g_assert_cmpuint(profile->n_events, ==, 2);
    ember_assert_warning(profile, "skipped");
  }
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text(CHAIN "a 5 1.5: 7 cycles:\n" CHAIN "Warning: lost 1 chunk!\n" CHAIN);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "run;parse 7\n");
  ember_assert_warning(profile, "line 1: skipped frames that belong to no sample (2 times");
  ember_assert_warning(profile, "line 8: skipped a line");
  ember_assert_text_refused("a 5 1.5: 99999999999999999999 cycles:\n" CHAIN, EMBER_ERROR_OVERFLOW,
                            "period");
  ember_assert_text_refused("# ========\n# captured on    : Monday\n# ========\n#\n",
                            EMBER_ERROR_EMPTY, "(perf script)");
}

static void
test_advice(void)
{
  g_autoptr(GString) deep = g_string_new(NULL);
  g_autoptr(EmberProfile) unnamed =
      ember_test_load_text("a 5 1.5: 60 cycles:\n" CHAIN "a 5 1.6: 40 cycles:\n"
                           "\t 1 [unknown] (/a)\n\t 2 run (/a)\n");
  g_autoptr(EmberProfile) marked =
      ember_test_load_text("a 5 1.5: cycles:\n\t 1 f (/a)\n\t 2 [Truncated] (/a)\n");
  g_autoptr(EmberProfile) truncated = NULL;
  g_autofree char *for_marked = ember_get_recording_advice(marked);
  g_autofree char *for_unnamed = ember_get_recording_advice(unnamed);
  g_autofree char *for_truncated = NULL;

  for (guint sample = 0; sample < 4; sample++) {
    g_string_append(deep, "a 5 1.5: cycles:\n");
    for (guint frame = 0; frame < 127; frame++)
      g_string_append_printf(deep, "\t 10 f%u (/a)\n", (sample + frame) % 4);
  }
  truncated = ember_test_load_text(deep->str);
  for_truncated = ember_get_recording_advice(truncated);
  ember_assert_contains(for_unnamed, "40% of the cost is in frames that have no name");
  ember_assert_contains(for_marked, "100% of the cost is in stacks that were cut short");
  ember_assert_contains(for_truncated, "cut short at a depth of 127");
}

/* Looking at the event or the indentation again for each word behind them would take hours. */
static void
test_long_header(void)
{
  g_autofree char *event = g_strnfill(8U << 20, 'x');
  g_autoptr(GString) text = g_string_new("app\n\t10 f (/a)\n\t20 main (/a)\n\n");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) samples = NULL;

  g_string_append_printf(text, "%s:switch:", event);
  for (guint i = 0; i < 1000000; i++)
    g_string_append(text, " x");
  g_string_append_printf(text, "\n\t10 f (/a)\n\n%*s", 1 << 20, "");
  for (guint i = 0; i < 100000; i++)
    g_string_append_printf(text, " %16x", 1);
  profile = ember_test_load_text(g_string_append(text, "\n")->str);
  samples = ember_test_snapshot(profile, "samples");
  ember_assert_total(samples, 3);
}

static void
test_last_fields(void)
{
  static const char *const fields[] = {
    " 4K",
    " N/A 2M",
    "               0",
    "        1a2b3000 4K 4K",
    " ABI:2    AX:0x2    BX:0x2 ",
    " 0x401200/0x401100/P/-/-/0  0x401210/0x401110/M/-/-/3 ",
    "\t IPC: 0.50 (1/2) ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    g_autofree char *flat =
        g_strdup_printf("a 5 1.5: 2 cycles:            401200 f+0x1 (/a)%s\n"
                        "a 5 1.6: 2 cycles:            401200 f+0x1%s\n  a.c:2%s\n",
                        fields[i], fields[i], fields[i]);
    g_autofree char *chained = g_strdup_printf("a 5 1.5: 2 cycles:\n\t 401200 f (/a)\n%s\n"
                                               "a 5 1.6: 2 cycles:\n\t 401200 f (/a)\n%s\n",
                                               fields[i], fields[i]);

    /* Without a module it is another function. */
    assert_reads_as(flat, "f 2\nf 2\n");
    assert_reads_as(chained, "f 4\n");
  }
  assert_reads_as("a 5 1.5: 2 cycles:            401200 f+0x1 (/a) /user.slice\n", "f 2\n");
}

static void
test_time_of_day(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "w 23 [000] 2024-05-01 05:39:16.209920  1438.674604:    5000000 cpu-clock: \n" CHAIN
      "w 23 [000] 2024-05-01 05:39:16.215002  1438.679686:    5000000 cpu-clock: \n" CHAIN);

  g_assert_cmpuint(profile->n_parts, ==, 1);
  g_assert_cmpstr(profile->parts[0].name, ==, "w (23)");
}

static void
test_chatter(void)
{
  static const char *const headers[] = { "a 5 1.5: 100 cycles:u: \n",
                                         "a 500        100 cycles:u: \n" };

  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
    g_autofree char *text = g_strconcat("Samples: 523 Errors: 0\n", headers[i], CHAIN, NULL);
    g_autoptr(EmberProfile) profile = ember_test_load_text(text);

    g_assert_cmpstr(profile->events[0].name, ==, "cycles:u");
    g_assert_cmpuint(profile->n_parts, ==, 1);
    g_assert_cmpint(profile->parts[0].totals[0], ==, 100);
    g_assert_cmpuint(profile->damage->len, ==, 0);
  }
}

static void
test_lost_samples(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("a 5 1.5: 100 cycles:\n" CHAIN
                           "a 5 1.6: PERF_RECORD_LOST lost 12\na 5 1.7: 100 cycles:\n" CHAIN);

  g_assert_cmpint(profile->parts[0].totals[0], ==, 200);
  g_assert_true(profile->parts[0].is_damaged);
  ember_assert_warning(profile,
                       "line 5: perf could not keep up, so samples are missing (“lost 12”)");
}

static void
test_core_types(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "a 5 1.5: 10 cpu_atom/cycles/Pu:\n\t10 boot (/a)\n\na 5 1.6: 600 cpu_core/cycles/Pu:\n" CHAIN
      "a 5 1.7: 7 cpu_core/instructions/Pu:\n" CHAIN);
  g_autoptr(EmberSnapshot) sum = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) atom = ember_test_snapshot(profile, "cpu_atom/cycles/Pu");

  g_assert_cmpstr(sum->event->name, ==, "cycles:Pu");
  ember_assert_folded(sum, "boot 10\nrun;parse 600\n");
  ember_assert_total(atom, 10);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/perf/recorded/inlining", "perf/dwarf.txt", test_recorded_inlining);
  g_test_add_data_func("/perf/recorded/inlining-with-lines", "perf/srcline.txt",
                       test_recorded_inlining);
  g_test_add_func("/perf/recorded/source-lines", test_recorded_source_lines);
  g_test_add_func("/perf/recorded/events", test_recorded_events);
  g_test_add_func("/perf/recorded/without-chains", test_recorded_without_chains);
  g_test_add_func("/perf/recorded/tracepoint", test_recorded_tracepoint);
  g_test_add_func("/perf/header-forms", test_header_forms);
  g_test_add_func("/perf/layouts", test_layouts);
  g_test_add_func("/perf/commands-that-look-like-fields", test_commands_that_look_like_fields);
  g_test_add_func("/perf/few-fields", test_few_fields);
  g_test_add_func("/perf/frames", test_frames);
  g_test_add_func("/perf/thread-takes-its-last-name", test_thread_takes_its_last_name);
  g_test_add_func("/perf/cut-samples", test_cut_samples);
  g_test_add_func("/perf/damage", test_damage);
  g_test_add_func("/perf/advice", test_advice);
  g_test_add_func("/perf/long-header", test_long_header);
  g_test_add_func("/perf/last-fields", test_last_fields);
  g_test_add_func("/perf/time-of-day", test_time_of_day);
  g_test_add_func("/perf/chatter", test_chatter);
  g_test_add_func("/perf/lost-samples", test_lost_samples);
  g_test_add_func("/perf/core-types", test_core_types);
  return g_test_run();
}
