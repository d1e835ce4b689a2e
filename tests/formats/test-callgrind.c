/* The Callgrind format's rules, each on a few lines whose values can be worked out by eye. */
#include "ember-cost-lines.h"
#include "ember-test.h"

static void
describe_cost_line(const EmberCostLine *cost_line, gpointer user_data)
{
  static const char *const kinds[] = { "self", "call", "jump", "branch" };
  GString *text = user_data;

  g_string_append_printf(text, "%s %s:%u@%" G_GINT64_MODIFIER "x", kinds[cost_line->kind],
                         cost_line->position.file, cost_line->position.line,
                         cost_line->position.address);
  if (cost_line->kind != EMBER_COST_LINE_SELF)
    g_string_append_printf(text, " to %s:%u@%" G_GINT64_MODIFIER "x x%" G_GINT64_FORMAT,
                           cost_line->target.file, cost_line->target.line,
                           cost_line->target.address, cost_line->count);
  if (cost_line->kind == EMBER_COST_LINE_BRANCH)
    g_string_append_printf(text, " of %" G_GINT64_FORMAT, cost_line->executed);
  for (guint32 event = 0; event < cost_line->n_costs; event++)
    g_string_append_printf(text, " %" G_GINT64_FORMAT, cost_line->costs[event]);
  g_string_append_c(text, '\n');
}

static void
assert_positions(const EmberProfile *profile, const char *name, const char *expected)
{
  g_autoptr(GString) text = g_string_new("");

  for (guint32 part = 0; part < profile->n_parts; part++)
    ember_cost_lines_foreach(profile->parts[part].cost_lines,
                             ember_test_find_function(profile, name), describe_cost_line, text);
  g_assert_cmpstr(text->str, ==, expected);
}

static EmberProfile *
load_keeping(const char *text, EmberKeep keep)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  g_autoptr(GError) error = NULL;
  EmberProfile *profile =
      ember_load_bytes("input", bytes, &(EmberLoadOptions){ .keep = keep }, &error);

  g_assert_no_error(error);
  return profile;
}

/* Self costs are summed by other code when positions are not wanted, so this reads both ways. */
static void
assert_total_and_warning(const char *text, gint64 total, const char *warning)
{
  for (int keep = 0; keep < 2; keep++) {
    g_autoptr(EmberProfile) profile = load_keeping(text, keep ? EMBER_KEEP_ALL : 0);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    ember_assert_total(snapshot, total);
    if (warning != NULL)
      ember_assert_warning(profile, warning);
    else
      ember_assert_no_warnings(profile);
  }
}

static void
test_relative_lines_and_inlined_files(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind/callgrind-relative-lines-fi-fe.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_costs(snapshot, "main", 16, 52);
  ember_assert_calls(snapshot, "work", 2);
  g_assert_cmpstr(ember_test_get_function(profile, "work")->file, ==, "work.c");
  g_assert_cmpstr(ember_test_get_function(profile, "helper")->file, ==, "main.c");
  assert_positions(profile, "main",
                   "self main.c:10@0 3\nself main.c:12@0 4\nself util.h:50@0 5\n"
                   "self util.h:50@0 1\nself main.c:13@0 2\n"
                   "call main.c:13@0 to work.c:20@0 x2 30\n"
                   "call main.c:13@0 to main.c:40@0 x1 6\nself main.c:10@0 1\n");
}

static void
test_recursion(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind/callgrind-direct-and-mutual-recursion.callgrind");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_total(snapshot, 65);
  ember_assert_costs(snapshot, "fact", 15, 15);
  ember_assert_calls(snapshot, "fact", 3);
  ember_assert_costs(snapshot, "pong", 12, 32);
  g_assert_cmpuint(snapshot->n_cycles, ==, 1);
}

static void
test_call_lines_leave_the_base(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "positions: instr line\nevents: Ir\nfl=a.c\nfn=f\n0x100 10 1\n"
      "cfn=g\ncalls=0 +0x100 +20\n+8 +2 50\n+4 +1 2\njump=3 -4 -1\n+9 +9\n+1 * 4\n");

  assert_positions(profile, "f",
                   "self a.c:10@100 1\ncall a.c:12@108 to a.c:30@200 x0 50\nself a.c:11@104 2\n"
                   "jump a.c:20@10d to a.c:10@100 x3\nself a.c:11@105 4\n");
}

static void
test_jumps(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("events: Ir\nfl=a.c\nfn=f\n1 1\njcnd=2/9 5\n1\njcnd=9 2 5\n1\n"
                           "jfi=(1) b.h\njump=1 7\n1\njump=1 8\n1\nfi=(1)\n7 1\n");

  g_assert_true(profile->features & EMBER_HAS_JUMPS);
  assert_positions(profile, "f",
                   "self a.c:1@0 1\nbranch a.c:1@0 to a.c:5@0 x2 of 9\n"
                   "branch a.c:1@0 to a.c:5@0 x2 of 9\njump a.c:1@0 to b.h:7@0 x1\n"
                   "jump a.c:1@0 to a.c:8@0 x1\nself b.h:7@0 1\n");
}

static void
test_cost_line_columns(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "positions: instr bb line\nevents: Ir\nfn=f\n0x10-0x20 7 3:5 0x1F\n+2+4 * +1 2\n");

  assert_positions(profile, "f", "self :3@10 31\nself :4@12 2\n");
  assert_total_and_warning("positions: instr\nevents: Ir\nfn=f\n0xffffffffffffff00 5\n+8 6\n", 11,
                           NULL);
}

static void
test_callee_defaults(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "events: Ir\nob=app\nfl=a.c\nfn=f\n1 1\ncob=libc\ncfl=c.c\ncfn=far\ncalls=1 1\n1 10\n"
      "rcalls=2 1\n2 20\nfi=b.h\ncfn=near\ncalls=1 1\n3 5\nfn=next\n1 1\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpstr(ember_test_get_function(profile, "far")->object, ==, "libc");
  ember_assert_calls(snapshot, "far", 3);
  g_assert_cmpstr(ember_test_get_function(profile, "near")->object, ==, "app");
  g_assert_cmpstr(ember_test_get_function(profile, "near")->file, ==, "b.h");
  g_assert_cmpstr(ember_test_get_function(profile, "next")->file, ==, "a.c");
}

static void
test_names(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "events: Ir\n1 1\nfl=???\nfn=???\n1 2\nfn=(below main)\n1 4\nfn=(1st) try\n1 8\n"
      "fn=(18446744073709551615) f'2\n1 16\nfn=(0) f'2\n1 32\nfn=(18446744073709551615)\n1 64\n"
      "fn=(0) other\n1 128\nfn=(0)\n1 256\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_self(snapshot, EMBER_UNKNOWN_FUNCTION, 3);
  ember_assert_self(snapshot, "(below main)", 4);
  ember_assert_self(snapshot, "(1st) try", 8);
  ember_assert_self(snapshot, "f'2", 112);
  ember_assert_self(snapshot, "other", 384);
  g_assert_cmpstr(ember_test_get_function(profile, "other")->file, ==, "");
}

static void
test_one_id_in_two_files(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("events: Ir\nfl=a.c\nfn=(1) init\n1 1\nfl=b.c\nfn=(1)\n1 2\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(snapshot->n_listed, ==, 2);
}

static void
test_events(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "event: A : Apples\nevents: A B cycles:u\nevent: S = A + 2 B + 3 * A : Salad\n"
      "event: cycles:u : User cycles\nfn=f\n1 1 10\n2 2\nevent: B:Beans\n");
  g_autoptr(EmberSnapshot) salad = ember_test_snapshot(profile, "S");

  g_assert_cmpuint(profile->n_parts, ==, 1);
  g_assert_cmpstr(profile->events[0].title, ==, "Apples");
  g_assert_cmpstr(profile->events[1].title, ==, "Beans");
  g_assert_cmpstr(profile->events[2].title, ==, "User cycles");
  g_assert_cmpstr(salad->event->title, ==, "Salad");
  ember_assert_total(salad, 4 * 3 + 2 * 10);
}

static void
test_parts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "pid: 7\ncmd:  ./a b\npart: 2\nthread: 1\ndesc: Trigger: later\nevents: A B\n"
      "summary: 999\nfn=(1) f\n1 1 2\ntotals: 1 2\n2 4\n"
      "part: 1\nthread: 3\npositions: instr line\nevents: C A\nfn=(1)\n0x10 5 100 200\n");
  g_autoptr(EmberSnapshot) all = ember_test_snapshot(profile, "A");
  g_autoptr(EmberSnapshot) first = ember_test_snapshot_of_parts(profile, "C", "1");

  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(profile->command, ==, "./a b");
  g_assert_cmpint(profile->parts[0].pid, ==, 7);
  g_assert_cmpint(profile->parts[0].thread, ==, 3);
  g_assert_cmpstr(profile->parts[0].trigger, ==, "");
  g_assert_cmpint(profile->parts[1].dump, ==, 2);
  g_assert_cmpstr(profile->parts[1].trigger, ==, "later");
  ember_assert_total(all, 205);
  ember_assert_total(first, 100);
  assert_positions(profile, "f", "self :5@10 200 0 100\nself :1@0 1 2\nself :2@0 4\n");
}

static void
test_empty_dump_keeps_its_number(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("creator: callgrind-3.19.0\npart: 1\nevents: Ir\ntotals: 0\n"
                           "part: 2\nevents: Ir\nfn=f\n1 5\ntotals: 5\n");

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->parts[1].totals[0], ==, 5);
}

static void
test_untidy_files(void)
{
  assert_total_and_warning("\xef\xbb\xbf# note\r\nevents: A B \r\narch: x\r\nfn=f \r\nfrfn=x\r\n"
                           "1\t5 \t. \r\n\r\n  2 -2 3\r\ncfn=f\r\ncalls=1\r\n# note\r\n\r\n"
                           "2 9\r\n3 4",
                           7, NULL);
  assert_total_and_warning("events: A\nfn=f\n1 9223372036854775807\n", G_MAXINT64, NULL);
}

static void
test_damage(void)
{
  assert_total_and_warning("events: A\nfn=f\n1 1\n2 x\n3 4\n", 5, "line 4");
  assert_total_and_warning("events: A\nfn=f\n1 1\n+ 2\n*3 2\n1* 2\n2 +2\n2 *\n3 4\n", 5, "5 times");
  assert_total_and_warning("events: A B\nfn=f\n1 1\n2 2 1.5\n3 4\n", 5, "whole numbers");
  assert_total_and_warning("events: A\nfn=f\n1 1\n2 2 2\n", 3, "more costs");
  assert_total_and_warning("events: A\nfn=f\n1 1\nSegmentation fault\n2 2\n", 3, "not in the");
  assert_total_and_warning("events: A\nfn=(4)\n1 1\n", 1, "(4)");
  assert_total_and_warning("events: A\nfn=f\n1 1\ncalls=1 1\n1 50\n", 1, "does not name");
  assert_total_and_warning("events: A\nfn=f\n1 1\ncfn=g\ncalls=x\n1 50\n", 1, "count");
  assert_total_and_warning("events: A\nfn=f\n1 1\ncfn=g\ncalls=1 1\n1 ?\n2 2\n", 3, "line 6");
  assert_total_and_warning("events: A\nfn=f\ncfn=g\ncalls=1 1\nfn=g\n1 2\n2 2\n", 4,
                           "no cost line");
  assert_total_and_warning("creator: callgrind-3\nevents: A\nfn=f\n1 1\ntotals: 3\n", 1,
                           "total is 3");
}

static void
test_cut_off(void)
{
  assert_total_and_warning("creator: callgrind-3\nevents: A\nfn=f\n1 1\n", 1, "cut off");
  /* The 2 may be the start of a longer number. */
  assert_total_and_warning("creator: callgrind-3\nevents: A\nfn=f\n1 1\n2 2", 1, "cut off");
  assert_total_and_warning("creator: callgrind-3\nevents: A\nfn=f\n1 1\ntotals: 1", 1, NULL);
  assert_total_and_warning("creator: callgrind-3\nevents: A\nfn=f\n1 1\ntotals: 1\npart: 2\n", 1,
                           "cut off");
  assert_total_and_warning("events: A\nfn=f\n1 1\ncfn=g\ncalls=1 1\n", 1, "cut off");
}

static void
test_refusals(void)
{
  g_autoptr(GString) many = g_string_new("events:");

  ember_assert_text_refused("# callgrind format\nfn=f\n1 1\n", EMBER_ERROR_MALFORMED, "line 3");
  ember_assert_text_refused("events: A A\nfn=f\n1 1\n", EMBER_ERROR_MALFORMED, "twice");
  ember_assert_text_refused("events: A\nfn=f\n", EMBER_ERROR_EMPTY, "input");
  ember_assert_text_refused("events: A\nfn=f\n1 9223372036854775808\n", EMBER_ERROR_OVERFLOW,
                            "line 3");
  ember_assert_text_refused("events: A\nfn=f\n1 0x10000000000000000\n", EMBER_ERROR_OVERFLOW,
                            "line 3");
  ember_assert_text_refused("events: A\nfn=f\n1 9223372036854775807\n2 1\n", EMBER_ERROR_OVERFLOW,
                            "input");
  for (int event = 0; event < 2000; event++)
    g_string_append_printf(many, " e%d", event);
  ember_assert_text_refused(many->str, EMBER_ERROR_LIMIT, "events");
}

static void
test_folded_stacks_are_not_mistaken(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("events::run 2\nevents::run;poll 5\n");

  g_assert_cmpstr(profile->format, ==, "folded");
}

enum {
  N_RANDOM_FUNCTIONS = 50,
  N_RANDOM_EVENTS = 3
};

typedef struct {
  gint64 self[N_RANDOM_EVENTS][N_RANDOM_FUNCTIONS];
  gint64 calls[N_RANDOM_FUNCTIONS];
} Expected;

static void
append_random_line(GString *text, GRand *random, guint n_positions, gint64 *costs)
{
  static const char *const cost_lines[] = { "*", "+3", "-1", "120", "0x4f00", "+1234567890" };
  static const char *const endings[] = { "\n", "\n", "\n", "\n", " \n", "\r\n", "\n\n" };
  const int n_costs = g_rand_int_range(random, 0, N_RANDOM_EVENTS + 1);

  for (guint column = 0; column < n_positions; column++)
    g_string_append_printf(text, "%s%s", column > 0 ? " " : "",
                           cost_lines[g_rand_int_range(random, 0, G_N_ELEMENTS(cost_lines))]);
  for (int event = 0; event < n_costs; event++) {
    costs[event] = (gint64) g_rand_int(random) * 256;
    costs[event] >>= g_rand_int_range(random, 0, 48);
    g_string_append_printf(text, " %" G_GINT64_FORMAT, costs[event]);
  }
  g_string_append(text, endings[g_rand_int_range(random, 0, G_N_ELEMENTS(endings))]);
}

static void
append_random_function(GString *text, GRand *random, guint n_positions, Expected *expected)
{
  const int function = g_rand_int_range(random, 0, N_RANDOM_FUNCTIONS);

  g_string_append_printf(text, "fn=(%d) f%d\n", function * 1000, function);
  for (int lines = g_rand_int_range(random, 1, 40); lines > 0; lines--) {
    const int callee = g_rand_int_range(random, 0, 3 * N_RANDOM_FUNCTIONS);
    gint64 costs[N_RANDOM_EVENTS] = { 0 };

    if (callee < N_RANDOM_FUNCTIONS) {
      g_string_append_printf(text, "cfn=f%d\ncalls=2 1 1\n", callee);
      expected->calls[callee] += 2;
    }
    append_random_line(text, random, n_positions, costs);
    for (int event = 0; callee >= N_RANDOM_FUNCTIONS && event < N_RANDOM_EVENTS; event++)
      expected->self[event][function] += costs[event];
  }
}

/* Many blocks, cut at chance places, with columns that change while later blocks are scanned. */
static void
test_large_file(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) text = g_string_new("");
  Expected expected = { 0 };

  for (guint part = 0; part < 6; part++) {
    g_string_append_printf(text, "positions: %sline\nevents: A B C\n", part % 2 ? "instr " : "");
    while (text->len < (part + 1) * 400000)
      append_random_function(text, random, 1 + part % 2, &expected);
  }
  for (int keep = 0; keep < 2; keep++) {
    g_autoptr(EmberProfile) profile = load_keeping(text->str, keep ? EMBER_KEEP_ALL : 0);

    ember_assert_no_warnings(profile);
    for (int event = 0; event < N_RANDOM_EVENTS; event++) {
      g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, profile->events[event].name);

      for (int function = 0; function < N_RANDOM_FUNCTIONS; function++) {
        g_autofree char *name = g_strdup_printf("f%d", function);

        ember_assert_self(snapshot, name, expected.self[event][function]);
        ember_assert_calls(snapshot, name, expected.calls[function]);
      }
    }
  }
}

static void
test_line_numbers_span_blocks(void)
{
  g_autoptr(GString) text = g_string_new("events: A\nfn=f\n");

  for (int line = 0; line < 100000; line++)
    g_string_append(text, "+1 1\n");
  g_string_append(text, "oops\nfn=");
  for (int letter = 0; letter < 400000; letter++)
    g_string_append_c(text, 'g');
  g_string_append(text, "\n1 1\n");
  assert_total_and_warning(text->str, 100001, "line 100003");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/callgrind/relative-lines-and-inlined-files",
                  test_relative_lines_and_inlined_files);
  g_test_add_func("/callgrind/recursion", test_recursion);
  g_test_add_func("/callgrind/call-lines-leave-the-base", test_call_lines_leave_the_base);
  g_test_add_func("/callgrind/jumps", test_jumps);
  g_test_add_func("/callgrind/position-columns", test_cost_line_columns);
  g_test_add_func("/callgrind/callee-defaults", test_callee_defaults);
  g_test_add_func("/callgrind/names", test_names);
  g_test_add_func("/callgrind/one-id-in-two-files", test_one_id_in_two_files);
  g_test_add_func("/callgrind/events", test_events);
  g_test_add_func("/callgrind/parts", test_parts);
  g_test_add_func("/callgrind/empty-dump-keeps-its-number", test_empty_dump_keeps_its_number);
  g_test_add_func("/callgrind/untidy-files", test_untidy_files);
  g_test_add_func("/callgrind/damage", test_damage);
  g_test_add_func("/callgrind/cut-off", test_cut_off);
  g_test_add_func("/callgrind/refusals", test_refusals);
  g_test_add_func("/callgrind/folded-stacks-are-not-mistaken", test_folded_stacks_are_not_mistaken);
  g_test_add_func("/callgrind/large-file", test_large_file);
  g_test_add_func("/callgrind/line-numbers-span-blocks", test_line_numbers_span_blocks);
  return g_test_run();
}
