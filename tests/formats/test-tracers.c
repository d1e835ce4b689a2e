/* The stack counts that bpftrace, bcc and DTrace print. */
#include "ember-test.h"

/* @warning is NULL if there must be none. */
static void
assert_stacks(const char *text, const char *format, const char *folded, const char *warning)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpstr(profile->format, ==, format);
  ember_assert_folded(snapshot, folded);
  if (warning != NULL)
    ember_assert_warning(profile, warning);
  else
    ember_assert_no_warnings(profile);
}

/* mill.c calls grind() 4 * 60 times from wheat(), and 4 * 20 times from rye(). */
static void
test_bpftrace_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("tracers/mill.bpftrace.txt");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "samples");

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "__libc_start_call_main;main;rye;grind 80\n"
                                "__libc_start_call_main;main;wheat;grind 240\n");
  g_assert_cmpstr(ember_test_get_function(profile, "rye")->object, ==,
                  "/home/user/demo/bin/mill-np");
}

static void
test_bpftrace_keys(void)
{
  /* The kernel's stack is the inner one, whichever the script names first. */
  assert_stacks("@[\n  vfs_read+1\n  entry_SYSCALL_64+2\n, \n  read+3\n  main+4\n, shop]: 2\n"
                "@[\n  read+3\n  main+4\n, \n  vfs_read+1\n  entry_SYSCALL_64+2\n, shop]: 3\n"
                "@[, \n  main+9\n, shop]: 1\n",
                "bpftrace", "main 1\nmain;read;entry_SYSCALL_64;vfs_read 5\n", NULL);
  assert_stacks("Attaching 1 probe...\nHit Ctrl-C to end.\n^C\n\n@[]: 4\n@[\n  f+1\n]: 5\n@[]: 6\n"
                "@start[12]: 99999\n@total: 7\n@us:\n[0]    1 |@@   |\n",
                "bpftrace", "(unknown) 10\nf 5\n", NULL);
  assert_stacks("@s[\n  f+1\n]: count 2, average 3, total 6\n", "bpftrace", "f 6\n", NULL);
}

static void
test_bpftrace_maps_stay_apart(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("@bytes[\n  f+1\n]: 4096\n\n@calls[\n  f+1\n]: 2\n"
                           "@bytes[\n  g+1\n]: 4\n");
  g_autoptr(EmberSnapshot) bytes = ember_test_snapshot(profile, "@bytes");
  g_autoptr(EmberSnapshot) calls = ember_test_snapshot(profile, "@calls");

  ember_assert_folded(bytes, "f 4096\ng 4\n");
  ember_assert_folded(calls, "f 2\n");
}

static void
test_bpftrace_frames(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("@[\n"
                           "  [inlined] mix@/src/till.h:7\n"
                           "  Cart::operator+(int) const+12@/src/cart.cpp:30\n"
                           "  0x7f00aa\n"
                           "7f00bb\n"
                           "\t7f00cc 0x7f00cc ([unknown])\n"
                           "\t401136 run(void (*)(int))+5 (/bin/shop (deleted))\n"
                           "  add+0\n"
                           "]: 1\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "add;run(void (*)(int));0x7f00cc;0x7f00bb;0x7f00aa;"
                                "Cart::operator+(int) const;mix 1\n");
  g_assert_cmpstr(ember_test_get_function(profile, "mix")->file, ==, "/src/till.h");
  g_assert_true(ember_test_get_function(profile, "mix")->flags & EMBER_FUNCTION_INLINED);
  g_assert_cmpstr(ember_test_get_function(profile, "run(void (*)(int))")->object, ==,
                  "/bin/shop (deleted)");
}

static void
test_bcc_off_cpu(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("tracers/shop.bcc.txt");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "off-cpu");

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "[Missed User Stack];schedule 250000\n"
                                "main;nanosleep;do_nanosleep;schedule 1500000\n");
  g_assert_cmpstr(profile->events[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(profile->events[0].accuracy, ==, EMBER_ACCURACY_MEASURED);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(profile->parts[1].program, ==, "Web Content");
  g_assert_cmpint(profile->parts[1].pid, ==, 4200);
}

static void
test_bcc_tools(void)
{
  g_autoptr(EmberProfile) woken = ember_test_load_text(
      "Tracing blocked time (us) by kernel off-CPU and waker stack for 5 secs.\n\n"
      "    waker:           sh 7\n    vfs_write\n    try_to_wake_up\n    --               --\n"
      "    schedule\n    vfs_read\n    target:          cat 8\n        3\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(woken, "off-cpu");

  ember_assert_folded(snapshot, "vfs_read;schedule;try_to_wake_up;vfs_write 3000\n");
  g_assert_true(ember_test_get_function(woken, "vfs_write")->flags & EMBER_FUNCTION_WAKER);
  g_assert_false(ember_test_get_function(woken, "schedule")->flags & EMBER_FUNCTION_WAKER);
  g_assert_cmpuint(woken->n_parts, ==, 1);
  g_assert_cmpint(woken->parts[0].pid, ==, 8);

  assert_stacks("Tracing 1 functions for \"submit_bio\"... Hit Ctrl-C to end.\n^C\n12:00:01\n"
                "  b'submit_bio'\n  ffffffff81225adf submit_bh+0x1f\n    2\n\n"
                "  submit_bio\n    tar [15]\n    3\n\nDetaching...\n",
                "bcc", "submit_bh;submit_bio 2\nsubmit_bio 3\n", NULL);
  assert_stacks("    #0  0x0000000000401136 grind+0x6 (/bin/mill+0x1136)\n"
                "    #1  0x0000000000401200 (/bin/mill+0x1200)\n"
                "    -                mill (3)\n        4\n",
                "bcc", "0x401200;grind 4\n", NULL);
  assert_stacks("    f\n    -   mill (3)\n        4\nWARNING: hash table full. Consider more.\n",
                "bcc", "f 4\n", "counts are missing");
  /* With -f, the heading may still be printed. */
  assert_stacks("Tracing 1 functions for \"f\"... Hit Ctrl-C to end.\ntar;main;f 3\n", "folded",
                "tar;main;f 3\n", "skipped");
}

static void
test_dtrace(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("tracers/shop.dtrace.txt");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "samples");

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "main;0x401200;0x7fff1000 7\n"
                                "main;Cart::add(int, char*);__read;sys_syscall;read 3\n");
  g_assert_cmpstr(ember_test_get_function(profile, "read")->object, ==, "genunix");
}

static void
test_dtrace_keys(void)
{
  /* @[ustack()], where one stack is empty. */
  assert_stacks("\n\n      4\n\n          a`f\n      5\n", "dtrace", "(unknown) 4\nf 5\n", NULL);
  /* @[pid, stack(), ustack()]: a pid is no count. */
  assert_stacks("\n     1234\n\n          a`f\n      5\n     1235\n\n          a`g\n      6\n"
                "     1236\n\n\n      7\n",
                "dtrace", "(unknown) 7\nf 5\ng 6\n", NULL);
  /* @[ustack(), execname] */
  assert_stacks("\n          a`f\n  shop            5\n", "dtrace", "f 5\n", NULL);
  assert_stacks("\n          a`main\n\n          unix`trap\n      5\n", "dtrace", "main;trap 5\n",
                NULL);
  /* Java's helper, and its map files. */
  assert_stacks("\n          Shop.run()V\n          a`outer->inner+0x4\n      5\n", "dtrace",
                "outer;inner;Shop.run()V 5\n", NULL);
}

static void
test_damage(void)
{
  g_autofree char *prose = g_strnfill(40, 'x');
  g_autoptr(GString) text = g_string_new("@[\n  f+1\n]: 5\n");

  assert_stacks("@[\n  f+1\n]: 5\n@[\n  g+1\n", "bpftrace", "f 5\n", "line 5: skipped a stack");
  assert_stacks("@[\n  f+1\n]: 5\n]: 6\n", "bpftrace", "f 5\n", "stack is missing");
  assert_stacks("          a`f\n      5\n\n          a`g\n", "dtrace", "f 5\n", "has no count");
  assert_stacks("          a`f\n      5\ndtrace: 7 aggregation drops on CPU 0\n", "dtrace", "f 5\n",
                "counts are missing");
  ember_assert_text_refused("@[\n  f+1\n]: 99999999999999999999\n", EMBER_ERROR_OVERFLOW,
                            "64 bits");
  for (guint i = 0; i < 10; i++)
    g_string_append_printf(text, "%s.\n", prose);
  ember_assert_text_refused(text->str, EMBER_ERROR_MALFORMED, "not in that format");
}

static void
test_lookalikes(void)
{
  ember_assert_text_refused("profile:hz:99 {\n@[kstack,\n  ustack] = count();\n}\n",
                            EMBER_ERROR_UNKNOWN_FORMAT, "not a profile");
  ember_assert_text_refused("Notes:\n  Run `make` with\n  jobs: 4.\n  `make` takes\n  20\nDone.\n",
                            EMBER_ERROR_UNKNOWN_FORMAT, "not a profile");
  assert_stacks("unix`sys_syscall;genunix`read 3\nunix`idle 4\n", "folded",
                "unix`idle 4\nunix`sys_syscall;genunix`read 3\n", NULL);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tracers/bpftrace/recording", test_bpftrace_recording);
  g_test_add_func("/tracers/bpftrace/keys", test_bpftrace_keys);
  g_test_add_func("/tracers/bpftrace/maps-stay-apart", test_bpftrace_maps_stay_apart);
  g_test_add_func("/tracers/bpftrace/frames", test_bpftrace_frames);
  g_test_add_func("/tracers/bcc/off-cpu", test_bcc_off_cpu);
  g_test_add_func("/tracers/bcc/tools", test_bcc_tools);
  g_test_add_func("/tracers/dtrace/stacks", test_dtrace);
  g_test_add_func("/tracers/dtrace/keys", test_dtrace_keys);
  g_test_add_func("/tracers/damage", test_damage);
  g_test_add_func("/tracers/lookalikes", test_lookalikes);
  return g_test_run();
}
