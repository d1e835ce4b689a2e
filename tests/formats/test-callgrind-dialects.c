/* Real recordings by each producer of the Callgrind format. Valgrind's values are those of
 * callgrind_annotate and cg_annotate; the others are added up from the files' lines. */
#include "ember-cost-lines.h"
#include "ember-test.h"

static EmberProfile *
load_sound(const char *fixture)
{
  EmberProfile *profile = ember_test_load(fixture);

  g_assert_cmpstr(profile->format, ==, "callgrind");
  ember_assert_no_warnings(profile);
  return profile;
}

static void
add_line_25(const EmberCostLine *cost_line, gpointer sum)
{
  if (cost_line->kind == EMBER_COST_LINE_SELF && cost_line->position.line == 25)
    *(gint64 *) sum += cost_line->costs[0];
}

static void
test_callgrind(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const EmberFunctionInfo *run = ember_test_get_function(profile, "run");
  gint64 loop_cost = 0;

  g_assert_cmpstr(profile->command, ==, "./sums");
  g_assert_cmpstr(profile->producer, ==, "callgrind-3.19.0");
  ember_assert_total(snapshot, 2999);
  ember_assert_costs(snapshot, "run", 38, 2996);
  ember_assert_costs(snapshot, "sum_squares", 2136 + 600, 2736);
  ember_assert_costs(snapshot, "is_odd", 39, 183);
  ember_assert_self(snapshot, "is_even'2", 78);
  ember_assert_calls(snapshot, "sum_squares", 3);
  g_assert_cmpstr(run->object, ==, "/home/user/demo/sums/sums");
  g_assert_cmpuint(run->line, ==, 32);

  ember_cost_lines_foreach(profile->parts[0].cost_lines,
                           ember_test_find_function(profile, "sum_squares"), add_line_25,
                           &loop_cost);
  g_assert_cmpint(loop_cost, ==, 1815);
}

static void
test_dumps(void)
{
  static const gint64 totals[] = { 924, 995, 995, 85 };
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-parts.callgrind");
  g_autoptr(EmberSnapshot) second = ember_test_snapshot_of_parts(profile, "Ir", "2");
  g_autoptr(EmberSnapshot) misses = ember_test_snapshot(profile, "L1m");

  g_assert_cmpuint(profile->n_parts, ==, G_N_ELEMENTS(totals));
  for (guint32 part = 0; part < G_N_ELEMENTS(totals); part++) {
    g_assert_cmpint(profile->parts[part].totals[0], ==, totals[part]);
    g_assert_cmpint(profile->parts[part].dump, ==, part + 1);
    g_assert_cmpint(profile->parts[part].pid, ==, 22742);
  }
  g_assert_cmpstr(profile->parts[3].trigger, ==, "Program termination");
  g_assert_cmpuint(profile->notes->len, ==, 3);
  g_assert_cmpint(profile->events[ember_profile_find_event(profile, "sysTime")].tick_ns, ==, 1000);
  /* In this dump it has nothing but a call that began earlier. */
  ember_assert_costs(second, "(below main)", 0, 995);
  ember_assert_total(misses, 3 + 2 + 1 + 3);
}

static void
list_place(const EmberCostLine *cost_line, gpointer text)
{
  g_string_append_printf(text, "%d %s %u %" G_GUINT64_FORMAT " %u %" G_GUINT64_FORMAT "\n",
                         cost_line->kind, cost_line->position.file, cost_line->position.line,
                         cost_line->position.address, cost_line->target.line,
                         cost_line->target.address);
}

static char *
list_places(const char *fixture, const char *name)
{
  g_autoptr(EmberProfile) profile = load_sound(fixture);
  GString *text = g_string_new("");

  for (guint32 part = 0; part < profile->n_parts; part++)
    ember_cost_lines_foreach(profile->parts[part].cost_lines,
                             ember_test_find_function(profile, name), list_place, text);
  return g_string_free(text, FALSE);
}

/* The second file is the same run with --compress-pos=no and --compress-strings=no. */
static void
test_compression_changes_nothing(void)
{
  static const char *const names[] = { "(below main)", "run", "sum_squares", "is_odd'2" };

  for (gsize at = 0; at < G_N_ELEMENTS(names); at++) {
    g_autofree char *compressed = list_places("callgrind/sums-parts.callgrind", names[at]);
    g_autofree char *plain = list_places("callgrind/sums-parts-plain.callgrind", names[at]);

    ember_assert_contains(plain, "sums.c");
    g_assert_cmpstr(compressed, ==, plain);
  }
}

static void
test_cachegrind(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums.cachegrind");
  g_autoptr(EmberSnapshot) reads = ember_test_snapshot(profile, "Dr");
  g_autoptr(GBytes) whole = ember_test_read("callgrind/sums.cachegrind");
  g_autoptr(EmberProfile) cut =
      ember_test_load_bytes(g_bytes_get_data(whole, NULL), g_bytes_get_size(whole) / 2);

  ember_assert_total(reads, 1893);
  ember_assert_costs(reads, "is_even", 36, 36);
  g_assert_false(reads->has_calls);
  ember_assert_warning(cut, "cut off");
}

static void
test_xdebug_3(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-xdebug.callgrind");
  g_autoptr(EmberSnapshot) first = ember_test_snapshot_of_parts(profile, NULL, "1");
  g_autoptr(EmberSnapshot) memory = ember_test_snapshot(profile, "Memory_(bytes)");

  /* The file holds two runs. */
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->events[0].tick_ns, ==, 10);
  g_assert_cmpstr(profile->events[1].unit, ==, EMBER_UNIT_BYTES);
  ember_assert_costs(first, "sum_squares", 2734 + 596, 3521 + 707);
  ember_assert_calls(first, "square", 7);
  ember_assert_total(memory, 2 * (40 + 48));
}

static void
test_xdebug_past_32_bits(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/xdebug3-gzipped.callgrind.gz");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_costs(snapshot, "Job->wait", 200, 5000000200);
}

static void
test_xdebug_2(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "version: 1\ncreator: xdebug 2.6.0\npositions: line\n\nevents: Time Memory\n\n"
      "fl=(1) a.php\nfn=(1) release\n3 5 -64\n\nfl=(1)\nfn=(2) {main}\n\nsummary: 12 400\n\n"
      "0 7 100\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n9 5 -64\n");
  g_autoptr(EmberSnapshot) memory = ember_test_snapshot(profile, "Memory");

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 1);
  g_assert_cmpint(profile->events[0].tick_ns, ==, 1000);
  ember_assert_self(memory, "release", -64);
  ember_assert_self(memory, "{main}", 100);
}

static void
test_xdebug_cut_off(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind/xdebug-cut-off-no-main-no-summary.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_warning(profile, "cut off");
  ember_assert_total(snapshot, 53);
  ember_assert_costs(snapshot, "render", 30, 42);
}

static void
test_pyprof2calltree(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-pyprof2calltree.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpstr(profile->events[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  ember_assert_total(snapshot, 52486 + 150084 + 11952 + 882);
  ember_assert_costs(snapshot, "sum_squares", 150084, 202570);
}

static void
test_yappi(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-yappi.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpint(profile->events[0].tick_ns, ==, 1000);
  g_assert_cmpuint(snapshot->n_listed, ==, 3);
  /* Its cost is on the last line, which has no line break. */
  ember_assert_costs(snapshot, "square /home/user/demo/sums/sums.py:1", 510, 510);
}

static void
test_ruby_prof(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-rubyprof.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpint(profile->events[0].tick_ns, ==, 1000);
  g_assert_cmpstr(ember_test_get_function(profile, "Integer::*")->file, ==, "");
  ember_assert_costs(snapshot, "Object::square", 134, 192);
  ember_assert_calls(snapshot, "Integer::*", 300);
}

/* The values are those of `go tool pprof -top`. */
static void
test_pprof(void)
{
  g_autoptr(EmberProfile) profile = load_sound("callgrind/sums-pprof.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpint(profile->events[0].tick_ns, ==, 1000000);
  g_assert_true(profile->features & EMBER_HAS_RUNTIME_ADDRESSES);
  g_assert_false(snapshot->has_calls);
  ember_assert_costs(snapshot, "main.sumSquares", 190, 190);
  ember_assert_costs(snapshot, "main.run", 0, 190);
}

static void
test_pprof_callees(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "positions: instr line\nevents: cpu(ms)\n\nob=(1) app\nfl=(1) a.c\nfn=(1) main\n0x10 1 2\n"
      "cfl=\ncfn=(2) memcpy [1/2]\ncalls=0 * 0\n* * 5\n\nob=(2) libc\nfl=\nfn=(3) memcpy\n"
      "0x90 0 5\n");

  g_assert_cmpuint(profile->edges[0].callee, ==, ember_test_find_function(profile, "memcpy"));
  g_assert_cmpstr(ember_test_get_function(profile, "memcpy")->object, ==, "libc");
}

#define BARE_CACHEGRIND "cmd: ./shop\nevents: Ir\nfl=shop.c\nfn=main\n3 10\n"

static void
test_cachegrind_without_cache(void)
{
  g_autoptr(EmberProfile) whole = ember_test_load_text(BARE_CACHEGRIND "summary: 10\n");
  g_autoptr(EmberProfile) cut = ember_test_load_text(BARE_CACHEGRIND);
  g_autoptr(EmberProfile) joined = ember_test_load_text(
      "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\ntotals: 5\n" BARE_CACHEGRIND
      "summary: 10\n");
  g_autoptr(EmberProfile) holed = ember_test_load_text(BARE_CACHEGRIND "summary: 52\n");

  ember_assert_no_warnings(whole);
  ember_assert_no_warnings(joined);
  ember_assert_warning(cut, "cut off before its “summary:” line");
  ember_assert_warning(holed, "the stated total is 52, but the costs add up to 10");
}

static void
test_totals_of_any_producer(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("creator: other\nevents: A B\nfn=f\n1 5 7\ntotals: 5 10\n");

  ember_assert_warning(profile, "line 5: the stated total is 10, but the costs add up to 7");
}

static void
test_names_with_context(void)
{
  g_autoptr(EmberProfile) mangled =
      ember_test_load_text("events: Ir\nfn=(1) main\nfn=(2) f\nfn=(3) (2)'(1)\n1 5\nfn=(4) "
                           "(2)'2'(1)\n1 7\nfn=(5) (9)x\n1 1\n");
  g_autoptr(EmberProfile) unmangled = ember_test_load_text(
      "events: Ir\nfrfn=(1) main\nfn=(2) f\n1 5\nfrfn=(spontaneous)\nfn=(1)\n1 7\n");
  g_autoptr(EmberSnapshot) first = ember_test_snapshot(mangled, NULL);
  g_autoptr(EmberSnapshot) second = ember_test_snapshot(unmangled, NULL);

  ember_assert_self(first, "f'main", 5);
  ember_assert_self(first, "f'2'main", 7);
  ember_assert_self(first, "(9)x", 1);
  ember_assert_no_warnings(unmangled);
  ember_assert_self(second, "main", 7);
}

static void
test_first_event_is_zero(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("events: A B\nfn=f\n1 0 7\n");

  g_assert_cmpuint(profile->default_event, ==, 1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/callgrind-dialects/callgrind", test_callgrind);
  g_test_add_func("/callgrind-dialects/dumps", test_dumps);
  g_test_add_func("/callgrind-dialects/compression-changes-nothing",
                  test_compression_changes_nothing);
  g_test_add_func("/callgrind-dialects/cachegrind", test_cachegrind);
  g_test_add_func("/callgrind-dialects/xdebug-3", test_xdebug_3);
  g_test_add_func("/callgrind-dialects/xdebug-past-32-bits", test_xdebug_past_32_bits);
  g_test_add_func("/callgrind-dialects/xdebug-2", test_xdebug_2);
  g_test_add_func("/callgrind-dialects/xdebug-cut-off", test_xdebug_cut_off);
  g_test_add_func("/callgrind-dialects/pyprof2calltree", test_pyprof2calltree);
  g_test_add_func("/callgrind-dialects/yappi", test_yappi);
  g_test_add_func("/callgrind-dialects/ruby-prof", test_ruby_prof);
  g_test_add_func("/callgrind-dialects/pprof", test_pprof);
  g_test_add_func("/callgrind-dialects/pprof-callees", test_pprof_callees);
  g_test_add_func("/callgrind-dialects/cachegrind-without-cache", test_cachegrind_without_cache);
  g_test_add_func("/callgrind-dialects/totals-of-any-producer", test_totals_of_any_producer);
  g_test_add_func("/callgrind-dialects/names-with-context", test_names_with_context);
  g_test_add_func("/callgrind-dialects/first-event-is-zero", test_first_event_is_zero);
  return g_test_run();
}
