/* The figures of the recordings are those of Python's pstats module. */
#include "ember-calls.h"
#include "ember-test.h"

#define LOAD(bytes) ember_test_load_bytes((bytes), sizeof(bytes) - 1)
#define ASSERT_REFUSED(bytes, code, words)                                                         \
  ember_assert_bytes_refused((bytes), sizeof(bytes) - 1, (code), (words))

/* Pieces of marshal. */
#define INT(byte) "i" byte "\0\0\0"
#define HALF "g\0\0\0\0\0\0\xe0\x3f"
#define KEY(letter) ")\3z\4a.py" INT("\1") "z\1" letter
#define ENTRY(letter) KEY(letter) ")\5" INT("\1") INT("\1") HALF HALF "{0"

static EmberCallCost
find_call(const EmberSnapshot *snapshot, const char *caller, const char *callee)
{
  g_autoptr(GArray) calls =
      ember_snapshot_list_callers(snapshot, ember_test_find_function(snapshot->profile, callee));

  for (guint i = 0; i < calls->len; i++) {
    if (g_array_index(calls, EmberCallCost, i).caller ==
        ember_test_find_function(snapshot->profile, caller))
      return g_array_index(calls, EmberCallCost, i);
  }
  g_assert_not_reached();
}

static void
test_cprofile(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/orders.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const EmberFunctionInfo *sleep = ember_test_get_function(profile, "<built-in method time.sleep>");

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 18777634);
  ember_assert_costs(snapshot, "main", 18694, 18695039);
  ember_assert_costs(snapshot, "fib", 1632708, 1632708);
  ember_assert_calls(snapshot, "fib", 8361);
  g_assert_cmpint(find_call(snapshot, "fib", "fib").calls, ==, 8360);
  g_assert_cmpint(find_call(snapshot, "main", "area").cost, ==, 11951070);
  g_assert_cmpstr(ember_test_get_function(profile, "fib")->file, ==,
                  "/home/user/demo/orders/orders.py");
  g_assert_cmpuint(ember_test_get_function(profile, "fib")->line, ==, 22);
  g_assert_cmpstr(sleep->file, ==, "");
  g_assert_true(sleep->flags & EMBER_FUNCTION_LIBRARY);
}

static void
test_mutual_recursion(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/orders.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(snapshot->n_cycles, ==, 0);
  ember_assert_costs(snapshot, "is_even", 2243, 3627);
  ember_assert_costs(snapshot, "is_odd", 1384, 2575);
  g_assert_cmpint(find_call(snapshot, "is_even", "is_odd").calls, ==, 5);
}

static void
test_profile_module(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/orders-pure.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 39792374);
  ember_assert_costs(snapshot, "main", 25847, 39552255);
  g_assert_cmpint(find_call(snapshot, "main", "area").calls, ==, 2);
  g_assert_cmpint(find_call(snapshot, "main", "area").cost, ==, 11449235);
  g_assert_cmpint(find_call(snapshot, "main", "fib").cost, ==, 28007913 / 8361);
}

/* The file holds the compiled program, and its later names refer to strings inside that. */
static void
test_profile_command(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/constants.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_calls(snapshot, "<code object>", 1);
  ember_assert_calls(snapshot, "pick", 3);
  g_assert_cmpstr(ember_test_get_function(profile, "pick")->file, ==, "constants.py");
}

static void
test_without_call_counts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/orders-pyinstrument.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 41576219);
  ember_assert_costs(snapshot, "main", 0, 21667236);
  g_assert_false(snapshot->has_calls);
}

static void
test_python2_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/python2.pstats");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_costs(snapshot, "<module>", 2000, 9557000);
  ember_assert_calls(snapshot, "fib", 8361);
}

/* Four-byte tuples, interned strings and their references, decimal text, and wide integers. */
static void
test_python2(void)
{
  g_autoptr(EmberProfile) profile = LOAD("{(\3\0\0\0t\4\0\0\0a.py" INT(
      "\1") "s\1\0\0\0f"
            "(\5\0\0\0" INT("\1") "I\0\0\0\0\1\0\0\0f\4"
                                  "0.25"
                                  "f\4"
                                  "0.25{0"
                                  "(\3\0\0\0R\0\0\0\0" INT(
                                      "\2") "s\1\0\0\0g"
                                            "(\5\0\0\0" INT("\1") "l\2\0\0\0\1\0\2\0" INT("\2")
                                                INT("\2") "{00");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_self(snapshot, "f", 250000000);
  ember_assert_calls(snapshot, "f", 4294967296);
  ember_assert_self(snapshot, "g", 2000000000);
  ember_assert_calls(snapshot, "g", 1 + 2 * 32768);
  g_assert_cmpstr(ember_test_get_function(profile, "g")->file, ==, "a.py");
}

static void
test_position_is_identity(void)
{
  g_autoptr(EmberProfile) profile = LOAD("{" ENTRY("f") ")\3z\4a.py" INT("\2") "z\1f)\5" INT("\1")
                                             INT("\1") HALF HALF "{0"
                                                                 ")\1z\4flagT0");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(snapshot->n_listed, ==, 2);
}

static void
assert_keeps_first(EmberProfile *loaded, const char *warning)
{
  g_autoptr(EmberProfile) profile = loaded;
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_warning(profile, warning);
  ember_assert_total(snapshot, 500000000);
}

static void
test_damage(void)
{
  assert_keeps_first(LOAD("{" ENTRY("f") KEY("g") ")\5" INT("\1")), "cut off after 1 function");
  /* A reference to nothing, one to the open dictionary, a vast string, a time that is no number. */
  assert_keeps_first(LOAD("{" ENTRY("f") "r\7\0\0\0000"), "skipped all after 1 function");
  assert_keeps_first(LOAD("\xfb" ENTRY("f") "r\0\0\0\0000"), "skipped all after 1 function");
  assert_keeps_first(LOAD("{" ENTRY("f") ")\3u\377\377\377\3770"), "skipped all after");
  assert_keeps_first(
      LOAD("{" ENTRY("f") KEY("g") ")\5" INT("\1") INT("\1") "g\0\0\0\0\0\0\xf8\x7f" HALF "{00"),
      "skipped all after 1 function");
}

static void
test_refusals(void)
{
  ASSERT_REFUSED("{" KEY("f"), EMBER_ERROR_MALFORMED, "cut off before its first function");
  ASSERT_REFUSED("{" KEY("f") "N0", EMBER_ERROR_MALFORMED, "not from cProfile");
  ASSERT_REFUSED("\3730", EMBER_ERROR_EMPTY, "cProfile");
}

static void
test_long_string(void)
{
  ember_assert_text_refused("{)\3s\1\1\1\4", EMBER_ERROR_MALFORMED, "not from cProfile");
  ember_assert_text_refused("{)\3s\1\1\1\3", EMBER_ERROR_MALFORMED, "cut off");
}

static void
test_run_together(void)
{
  g_autoptr(EmberProfile) profile = LOAD("{" ENTRY("f") "0{" ENTRY("f") ENTRY("g") "0");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberProfile) trailed = LOAD("{" ENTRY("f") "0oops");

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  ember_assert_total(snapshot, 1500000000);
  ember_assert_warning(trailed, "skipped all after 1 function");
}

#define ONE "g\0\0\0\0\0\0\xf0\x3f"
#define LINE(number, letter) ")\3z\4a.py" INT(number) "z\1" letter

/* Two samples of half a second: one in f at line 2, and one in f at line 3, called from line 2. */
static void
test_sampled(void)
{
  g_autoptr(EmberProfile) profile =
      LOAD("{" LINE("\11", "m") ")\5" INT("\0") INT("\2") INT("\0") ONE
           "{0" LINE("\2", "f") ")\5" INT("\1") INT("\2") HALF ONE "{" LINE("\11", "m")
               INT("\2") "0" LINE("\3", "f") ")\5" INT("\1") INT("\1") HALF HALF "{" LINE("\2", "f")
                   INT("\1") "0"
                             ")\1z\13__sampled__T0");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_costs(snapshot, "f", 1000000000, 1000000000);
  ember_assert_costs(snapshot, "m", 0, 1000000000);
  g_assert_false(snapshot->has_calls);
  g_assert_true(profile->features & EMBER_HAS_LINES);
  g_assert_cmpfloat(profile->events[0].period, ==, 5e8);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pstats/cprofile", test_cprofile);
  g_test_add_func("/pstats/mutual-recursion", test_mutual_recursion);
  g_test_add_func("/pstats/profile-module", test_profile_module);
  g_test_add_func("/pstats/without-call-counts", test_without_call_counts);
  g_test_add_func("/pstats/profile-command", test_profile_command);
  g_test_add_func("/pstats/python2-recording", test_python2_recording);
  g_test_add_func("/pstats/python2", test_python2);
  g_test_add_func("/pstats/position-is-identity", test_position_is_identity);
  g_test_add_func("/pstats/damage", test_damage);
  g_test_add_func("/pstats/refusals", test_refusals);
  g_test_add_func("/pstats/long-string", test_long_string);
  g_test_add_func("/pstats/run-together", test_run_together);
  g_test_add_func("/pstats/sampled", test_sampled);
  return g_test_run();
}
