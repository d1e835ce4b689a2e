#include "ember-test.h"

#define assert_reads_as(text, expected)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr(EmberProfile) profile_ = ember_test_load_text(text);                                 \
    g_autoptr(EmberSnapshot) snapshot_ = ember_test_snapshot(profile_, NULL);                      \
    g_assert_cmpstr(profile_->format, ==, "folded");                                               \
    ember_assert_no_warnings(profile_);                                                            \
    ember_assert_folded(snapshot_, expected);                                                      \
  }                                                                                                \
  G_STMT_END

static void
test_lines(void)
{
  assert_reads_as("a;b 1\na 2\na;b 4\n", "a 2\na;b 5\n");
  assert_reads_as("# a comment 9\n\n  \na;b\t3  \r\n#\na;c  2.", "a;b 3\na;c 2\n");
  assert_reads_as("#1;operator new(unsigned long) 7\n", "#1;operator new(unsigned long) 7\n");
  assert_reads_as("a 1\n 4\na;;b 2\na;c; 3\n", "(unknown) 4\na 1\na;(unknown);b 2\na;c 3\n");
  assert_reads_as("a 9000000000000000000\n", "a 9000000000000000000\n");
}

/* A stack reuses the frames that it shares with the line before, but only whole ones. */
static void
test_shared_prefixes(void)
{
  assert_reads_as("ab;cd;ef 1\nab;cde;f 2\nab;cd 4\na;b 8\nab;cd;ef;g 16\nab;cd;ef 32\n",
                  "a;b 8\nab;cd 4\nab;cd;ef 33\nab;cd;ef;g 16\nab;cde;f 2\n");
}

static void
test_fractions(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a 3\nb 0.5\nc 0.125\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberProfile) rounded = ember_test_load_text("a 0.12345678\n");

  g_assert_cmpint(rounded->parts[0].totals[0], ==, 123457);
  g_assert_cmpuint(profile->events[0].scale, ==, 3);
  ember_assert_total(snapshot, 3625);
  ember_assert_self(snapshot, "b", 500);
}

static void
test_marks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a_[j];b_[i];c_[k];d_[w];e_[x] 1\nc 1\n");

  g_assert_cmpint(ember_test_get_function(profile, "a")->flags, ==, EMBER_FUNCTION_JIT);
  g_assert_cmpint(ember_test_get_function(profile, "b")->flags, ==, EMBER_FUNCTION_INLINED);
  g_assert_cmpint(ember_test_get_function(profile, "c")->flags, ==, EMBER_FUNCTION_KERNEL);
  g_assert_cmpint(ember_test_get_function(profile, "d")->flags, ==, EMBER_FUNCTION_WAKER);
  g_assert_cmpint(ember_test_get_function(profile, "e_[x]")->flags, ==, 0);
}

static void
test_differential(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a;b 10 30\n\na;gone 5 0\nnew 0 7\n");
  g_autoptr(EmberSnapshot) after = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) before = ember_test_snapshot_of_parts(profile, NULL, "1");

  g_assert_true(profile->features & EMBER_HAS_BASELINE);
  g_assert_cmpuint(profile->parts[0].run, ==, 0);
  g_assert_cmpuint(profile->parts[1].run, ==, 1);
  ember_assert_folded(before, "a;b 10\na;gone 5\n");
  ember_assert_folded(after, "a;b 30\nnew 7\n");
}

static void
test_names_that_end_in_numbers(void)
{
  assert_reads_as("pool;worker 3 17\npool;worker 4 2\npool 1\n",
                  "pool 1\npool;worker 3 17\npool;worker 4 2\n");
  assert_reads_as("pool 1\npool;worker 3 17\n", "pool 1\npool;worker 3 17\n");
  assert_reads_as("3 17\n", "3 17\n");
}

static void
test_order(void)
{
  static const char text[] = "b 1\na 2\nb 3\n";
  const EmberLoadOptions options = { .keep = EMBER_KEEP_TIMES, .keep_order = TRUE };
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  g_autoptr(EmberProfile) ordered = ember_load_bytes("input", bytes, &options, NULL);
  g_autoptr(EmberProfile) usual = ember_test_load_text(text);
  const EmberRows *samples = &ordered->parts[0].samples;

  g_assert_cmpuint(samples->length, ==, 3);
  for (guint32 row = 0; row < 3; row++)
    g_assert_cmpint(samples->costs[0][row], ==, row + 1);
  g_assert_cmpint(samples->starts[0], <, samples->starts[1]);
  g_assert_false(usual->features & EMBER_HAS_TIMES);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a;b 1\na;c -2\na;d 4\na;e 1e\na;f");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_total(snapshot, 5);
  ember_assert_warning(profile, "input, line 2: skipped a line that does not end in a count "
                                "(3 times in all)");
  ember_assert_text_refused("a;b 1\na;c 99999999999999999999\n", EMBER_ERROR_OVERFLOW, "line 2");
  ember_assert_text_refused("a 9000000000000000000\nb 9000000000000000000\n", EMBER_ERROR_OVERFLOW,
                            "64 bits");
  ember_assert_text_refused("a;b 0\n", EMBER_ERROR_EMPTY, "no cost");
  ember_assert_text_refused("version: 1\n", EMBER_ERROR_UNKNOWN_FORMAT, "Folded stacks");
  assert_reads_as("main;init: 1\n", "main;init: 1\n");
  ember_assert_text_refused("Dear all,\nwe meet in room 12\nas usual.\n",
                            EMBER_ERROR_UNKNOWN_FORMAT, "Folded stacks");
}

static void
test_stack_longer_than_the_window(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  for (guint i = 0; i < 100000; i++)
    g_string_append(text, "again;");
  g_string_append(text, "leaf 2\n");
  profile = ember_test_load_text(text->str);
  snapshot = ember_test_snapshot(profile, NULL);
  ember_assert_costs(snapshot, "again", 0, 2);
  ember_assert_self(snapshot, "leaf", 2);
}

static void
test_exponents_and_tiers(void)
{
  assert_reads_as("main;a 1.5e+03\nmain;b 5e2\nmain;c 2.5e-01\n",
                  "main;a 150000\nmain;b 50000\nmain;c 25\n");
  assert_reads_as("m_[0];p_[0] 2\nm_[0];p_[1] 3\nm_[j];p_[j] 4\n", "m;p 9\n");
}

static void
test_numbered_names_on_every_line(void)
{
  g_autoptr(EmberProfile) doubtful = ember_test_load_text("main;Lane 1 50\nmain;Bay 2 70\n");
  g_autoptr(EmberProfile) plain = ember_test_load_text("main;Thread 1 50\nmain;Worker 2 70\n");

  assert_reads_as("main;Thread 1 50\nmain;Thread 2 70\n", "main;Thread 1 50\nmain;Thread 2 70\n");
  assert_reads_as("main;Thread 1 50\nmain;Worker 2 70\n", "main;Thread 1 50\nmain;Worker 2 70\n");
  assert_reads_as("GC thread 0 5\nPID 4711 7\n", "GC thread 0 5\nPID 4711 7\n");
  ember_assert_no_warnings(plain);
  ember_assert_warning(doubtful, "every line ends in two numbers");
  g_assert_false(doubtful->features & EMBER_HAS_BASELINE);

  /* These are differential. */
  assert_reads_as("a;b 1 2\na;c 3 0\na;b 4 5\n", "a;b 7\n");
  assert_reads_as("a;b 10 30\na;c 20 10\n", "a;b 30\na;c 10\n");
  assert_reads_as("worker 1 50\nworker;cpu 2 70\n", "worker 50\nworker;cpu 70\n");
  assert_reads_as("main;Lane 1 50\nmain;Bay 2 70\nx 0 0\n", "main;Bay 70\nmain;Lane 50\n");
}

static void
test_austin(void)
{
  g_autoptr(EmberProfile) full = ember_test_load("folded/shop.austin");
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(full, NULL);
  g_autoptr(EmberSnapshot) cpu = ember_test_snapshot(full, "cpu");
  g_autoptr(EmberSnapshot) allocated = ember_test_snapshot(full, "allocated");
  g_autoptr(EmberSnapshot) released = ember_test_snapshot(full, "released");
  g_autoptr(EmberProfile) wall =
      ember_test_load_text("# austin: 3.3.0\n# mode: wall\nP1;T2;C:\\a.py:f:4 300\n");
  g_autoptr(EmberProfile) memory = ember_test_load_text(
      "# austin: 3.3.0\n# mode: memory\nP1;T2;a.py:f:4 -8\nP1;T2;a.py:f:4 300\n");
  g_autoptr(EmberSnapshot) bytes = ember_test_snapshot(memory, NULL);

  ember_assert_no_warnings(full);
  g_assert_cmpuint(full->n_parts, ==, 2);
  ember_assert_folded(time,
                      "<module>;(garbage collector) 200000\n<module>;price 400000\nwait 200000\n");
  ember_assert_total(cpu, 600000);
  ember_assert_total(allocated, 4096);
  ember_assert_total(released, 1024);
  g_assert_cmpint(wall->parts[0].totals[0], ==, 300000);
  g_assert_cmpstr(ember_test_get_function(wall, "f")->file, ==, "C:\\a.py");
  ember_assert_total(bytes, 300);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/folded/lines", test_lines);
  g_test_add_func("/folded/shared-prefixes", test_shared_prefixes);
  g_test_add_func("/folded/fractions", test_fractions);
  g_test_add_func("/folded/marks", test_marks);
  g_test_add_func("/folded/differential", test_differential);
  g_test_add_func("/folded/names-that-end-in-numbers", test_names_that_end_in_numbers);
  g_test_add_func("/folded/order", test_order);
  g_test_add_func("/folded/damage", test_damage);
  g_test_add_func("/folded/stack-longer-than-the-window", test_stack_longer_than_the_window);
  g_test_add_func("/folded/exponents-and-tiers", test_exponents_and_tiers);
  g_test_add_func("/folded/numbered-names-on-every-line", test_numbered_names_on_every_line);
  g_test_add_func("/folded/austin", test_austin);
  return g_test_run();
}
