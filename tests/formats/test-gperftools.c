/* pprof's legacy formats. test_gperftools.py records programs, and so tests the names. */
#include "ember-test.h"

static void
assert_stacks(const char *text, const char *event, const char *folded)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, event);

  ember_assert_folded(snapshot, folded);
}

static EmberProfile *
load_words(const guint *words, gsize n_words, guint size, gboolean is_big_endian, const char *map)
{
  g_autoptr(GString) bytes = g_string_new(NULL);

  for (gsize word = 0; word < n_words; word++) {
    for (guint i = 0; i < size; i++)
      g_string_append_c(bytes,
                        (char) ((guint64) words[word] >> 8 * (is_big_endian ? size - 1 - i : i)));
  }
  g_string_append(bytes, map);
  return ember_test_load_bytes(bytes->str, bytes->len);
}

static void
test_cpu_words(void)
{
  /* The second record has its innermost address twice. */
  static const guint words[] = { 0, 3, 0,    10000, 0,    2, 2, 0x10, 0x20,
                                 3, 3, 0x10, 0x10,  0x20, 0, 1, 0 };

  for (guint way = 0; way < 4; way++) {
    g_autoptr(EmberProfile) profile =
        load_words(words, G_N_ELEMENTS(words), way < 2 ? 4 : 8, way % 2 == 1, "");
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    ember_assert_no_warnings(profile);
    ember_assert_folded(snapshot, "0x20;0x10 50000000\n");
    g_assert_cmpfloat(snapshot->event->period, ==, 10000000);
  }

  g_autoptr(EmberProfile) cut = load_words(words, 12, 8, FALSE, "");

  ember_assert_warning(cut, "cut off");
  g_assert_cmpint(cut->parts[0].totals[1], ==, 2);
}

/* All stacks have the caller 0x2001. It is the signal's frame only if it is in libc. */
static void
test_signal_frame(void)
{
  static const guint words[] = { 0, 3, 0,    1,      0,    1,    3, 0x10, 0x2001, 0x30,
                                 1, 4, 0x11, 0x2001, 0x11, 0x30, 0, 1,    0 };
  g_autoptr(EmberProfile) with = load_words(words, G_N_ELEMENTS(words), 8, FALSE,
                                            "2000-3000 r-xp 0 00:00 1 /nowhere/libc-2.1.so\n");
  g_autoptr(EmberProfile) without = load_words(words, G_N_ELEMENTS(words), 8, FALSE,
                                               "build=/nowhere\n2000-3000: $build/shop (@1000)\n");
  g_autoptr(EmberSnapshot) dropped = ember_test_snapshot(with, "samples");
  g_autoptr(EmberSnapshot) kept = ember_test_snapshot(without, "samples");

  ember_assert_folded(dropped, "0x30;0x10 1\n0x30;0x11 1\n");
  ember_assert_inclusive(kept, "shop+0x1000", 2);
  ember_assert_warning(without, "/nowhere/shop were not found");
}

/* A block as large as the period is sampled with the chance 1 - 1/e, which is 1 / 1.58198. */
static void
test_sampled_heap(void)
{
  static const char tcmalloc[] = "heap profile: 10: 10000 [10: 10000] @ heap_v2/1000\n"
                                 "  10: 10000 [10: 10000] @ 0x10 0x20\n";
  g_autoptr(EmberProfile) profile = ember_test_load_text(tcmalloc);
  const EmberEvent *event = &profile->events[profile->default_event];

  assert_stacks(tcmalloc, NULL, "0x20;0x10 15819\n");
  assert_stacks(tcmalloc, "inuse_objects", "0x20;0x10 15\n");
  g_assert_cmpuint(profile->n_events, ==, 2);
  g_assert_cmpint(event->kind, ==, EMBER_EVENT_HELD);
  g_assert_cmpint(event->accuracy, ==, EMBER_ACCURACY_SAMPLED);
  g_assert_cmpfloat_with_epsilon(event->n_samples, 10, 1e-9);
  assert_stacks("heap profile: 0: 0 [10: 10000] @ heap/2000\n0: 0 [10: 10000] @ 0x10\n",
                "alloc_space", "0x10 15819\n");
}

static void
test_go_text(void)
{
  assert_stacks(
      "goroutine profile: total 5\n3 @ 0x11 0x21\n# labels: {\"a\":\"b\"}\n"
      "#\t0x10\tmain.wait+0x1f\t/src/my app/main.go:12\n#\t0x20\tmain.main+0x2\t/m.go:3\n\n"
      "2 @ 0x31\n",
      "goroutine", "0x31 2\nmain.main;main.wait 3\n");
  assert_stacks("--- mutex:\ncycles/second=2000000000\nsampling period=5\n100 3 @ 0x10\n", "delay",
                "0x10 250\n");
  assert_stacks(
      "heap profile: 1: 8 [1: 8] @ heap/2\n1: 8 [1: 8] @ "
      "0x1\n#\t0x1\truntime.growslice+0x1\ts.go:1\n"
      "#\t0x2\tmain.add+0x1\tm.go:1\n#\t0x3\truntime.main+0x1\tp.go:1\n\n# runtime.MemStats\n",
      NULL, "runtime.main;main.add 8\n");
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "heap profile: 2: 16 [2: 16] @ heapprofile\n1: 8 [1: 8] @ 0x10\n1: 8 [1: @ 0x10\n");

  ember_assert_warning(profile, "line 3: skipped");
  g_assert_cmpint(profile->events[0].accuracy, ==, EMBER_ACCURACY_EXACT);
  ember_assert_text_refused("heap profile: 1: 1 [1: 1] @ heap_v2/9000000000000000000\n"
                            "9000000000000000000: 9000000000000000000 [0: 0] @ 0x1\n",
                            EMBER_ERROR_OVERFLOW, "64 bits");
  ember_assert_text_refused("--- contentionz 1 ---\nformat = java\n", EMBER_ERROR_UNSUPPORTED,
                            "Java");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/gperftools/cpu-words", test_cpu_words);
  g_test_add_func("/gperftools/signal-frame", test_signal_frame);
  g_test_add_func("/gperftools/sampled-heap", test_sampled_heap);
  g_test_add_func("/gperftools/go-text", test_go_text);
  g_test_add_func("/gperftools/damage", test_damage);
  return g_test_run();
}
