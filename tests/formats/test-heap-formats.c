/* heaptrack, Massif and DHAT. The figures of the recordings follow from memory/kiosk.c. */
#include "ember-test.h"

#define START "v 10400 3\nX ./shop\n"
#define END "# strings: 1\n"

static void
assert_event(const EmberProfile *profile, const char *event, const char *folded)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, event);

  ember_assert_folded(snapshot, folded);
}

/* The peak is in request 519, between the malloc() and the free() of cache_page(). */
static void
test_heaptrack_recorded(gconstpointer keep)
{
  g_autoptr(EmberProfile) profile = ember_test_load_with(
      "memory/kiosk.heaptrack.zst", &(EmberLoadOptions){ .keep = GPOINTER_TO_UINT(keep) });
  g_autoptr(EmberSnapshot) peak = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) allocations = ember_test_snapshot(profile, "allocations");
  g_autoptr(EmberSnapshot) allocated = ember_test_snapshot(profile, "allocated");
  g_autoptr(EmberSnapshot) temporary = ember_test_snapshot(profile, "temporary");

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(profile->command, ==, "./kiosk 1000");
  g_assert_cmpstr(profile->producer, ==, "heaptrack 1.4.0");
  g_assert_cmpstr(peak->event->name, ==, "peak");
  ember_assert_self(peak, "load_catalogue", 200 * 1000);
  ember_assert_self(peak, "cache_page", 51 * 2000);
  ember_assert_self(peak, "remember_visit", 519 * 400);
  ember_assert_self(peak, "parse_request", 0);
  ember_assert_costs(peak, "main", 0, 200000 + 102000 + 207600 + 600000);
  /* As heaptrack printed. One is libstdc++'s, which heaptrack's own library brings along. */
  ember_assert_total(allocations, 3202);
  ember_assert_inclusive(allocated, "serve", 1000 * (300 + 2000 + 400));
  ember_assert_self(temporary, "parse_request", 1000);
  assert_event(profile, "leaked", "");
  g_assert_cmpstr(ember_test_get_function(profile, "serve")->file, ==, "./kiosk.c");
  g_assert_cmpstr(ember_test_get_function(profile, "serve")->object, ==, "/srv/kiosk/kiosk");
}

static void
test_heaptrack_frames(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text(START "s 4 shop\ns 6 _start\ns 4 main\ns 5 inner\ns 5 outer\ns 3 a.c\n"
                                 "s 1d operator new[](unsigned long)\n"
                                 "i 10 1 2\ni 20 1 3 6 1\ni 30 1 4 6 2 5 6 3\ni 40 1 7\ni AB 1\n"
                                 "t 1 0\nt 2 1\nt 3 2\nt 4 3\nt 5 4\nt 2 3\n"
                                 "a 1 4\na 2 5\na 4 6\na 8 0\n+ 0\n+ 1\n+ 2\n+ 3\n" END);

  ember_assert_no_warnings(profile);
  assert_event(profile, "leaked",
               "(unknown) 8\nmain;outer;inner 1\nmain;outer;inner;main 4\n"
               "main;outer;inner;operator new[](unsigned long);0xab 2\n");
}

static void
test_heaptrack_version_2(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("v 10100 2\nX a\ns add up\ni 1 0 1\nt 1 0\na a 1\n+ 0\n" END);

  assert_event(profile, "peak", "add up 10\n");
}

static void
test_heaptrack_damage(void)
{
  g_autoptr(EmberProfile) cut = ember_test_load_text(START "a 1 0\na 2 0\n+ 0\n+ 1");
  g_autoptr(EmberProfile) stray = ember_test_load_text(START "a 1 0\n- 0\n+ 0\n+ 7\n" END);

  ember_assert_warning(cut, "cut off");
  assert_event(cut, "peak", "(unknown) 1\n");
  ember_assert_warning(stray, "line 4: skipped a free");
  ember_assert_warning(stray, "line 6: a line is damaged");
  assert_event(stray, "leaked", "(unknown) 1\n");
  ember_assert_text_refused("v 10400 3\nx 4 shop\n", EMBER_ERROR_UNSUPPORTED, "raw heaptrack");
  ember_assert_text_refused("v 20000 4\nX a\n", EMBER_ERROR_UNSUPPORTED, "version");
  ember_assert_text_refused(START END START, EMBER_ERROR_MALFORMED, "line 4: a second");
  ember_assert_text_refused(START "a 7000000000000000 0\n+ 0\n- 0\n+ 0\n" END, EMBER_ERROR_OVERFLOW,
                            "64 bits");
}

static void
test_massif_recorded(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("memory/kiosk.massif");
  g_autoptr(EmberSnapshot) all = ember_test_snapshot_of_parts(profile, NULL, "all");

  ember_assert_no_warnings(profile);
  /* ms_print lists 18 detailed snapshots. */
  g_assert_cmpuint(profile->n_parts, ==, 18);
  assert_event(profile, NULL,
               "main;load_catalogue 200000\nmain;print_report 600000\n"
               "main;serve;cache_page 102000\nmain;serve;remember_visit 47600\n");
  ember_assert_total(all, 949600);
  g_assert_cmpuint(all->n_parts_left_out, ==, 17);
}

#define MASSIF "desc: (none)\ncmd: shop\ntime_unit: i\n"
#define SNAPSHOT(number, tree)                                                                     \
  "snapshot=" #number "\ntime=" #number "\nmem_heap_B=1\nheap_tree=detailed\n" tree

static void
test_massif_frames(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      MASSIF SNAPSHOT(0, "n0: 5 (heap allocation functions)\n")
          SNAPSHOT(1, "n3: 100 (heap allocation functions)\n"
                      " n2: 60 0x1: f(void (*)(int)) (a.c:3)\n"
                      "  n0: 40 0x2: (below main) (in /opt/a (old)/libc.so)\n"
                      "  n0: 15 in 2 places, all below massif's threshold (1.00%)\n"
                      " n0: 30 0xAB: ???\n"
                      " n0: 10 in 1 place, below massif's threshold (1.00%)\n")
              SNAPSHOT(2, "n0: 900 totB : total allocated Bytes\n"));

  ember_assert_no_warnings(profile);
  g_assert_cmpuint(profile->n_parts, ==, 2);
  assert_event(profile, NULL,
               "(below main);f(void (*)(int)) 40\n(below threshold) 10\n"
               "(below threshold);f(void (*)(int)) 15\n0xab 30\nf(void (*)(int)) 5\n");
  g_assert_cmpstr(ember_test_get_function(profile, "(below main)")->object, ==,
                  "/opt/a (old)/libc.so");
}

static void
test_massif_cut(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      MASSIF SNAPSHOT(0, "n2: 9 (heap)\n n0: 6 0x1: f (a.c:3)\n n0: 3 0x2: g"));

  ember_assert_warning(profile, "tree is cut off");
  assert_event(profile, NULL, "(unknown) 3\nf 6\n");
}

static void
test_dhat_recorded(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("memory/kiosk.dhat.json");

  ember_assert_no_warnings(profile);
  assert_event(
      profile, NULL,
      "main;load_catalogue 200000\nmain;print_report 600000\nmain;serve;cache_page 400000\n"
      "main;serve;parse_request 60000\nmain;serve;remember_visit 80000\n");
  assert_event(profile, "peak-blocks",
               "main;load_catalogue 200\nmain;print_report 1\n"
               "main;serve;cache_page 51\nmain;serve;remember_visit 119\n");
  assert_event(profile, "written", "main;serve;remember_visit 1600\n");
  assert_event(profile, "leaked", "");
}

static void
test_dhat_modes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'dhatFileVersion': 2, 'mode': 'rust-ad-hoc', 'pps': [{'tb': 7, 'tbk': 2, 'fs': [1, 0]}],"
      " 'ftbl': ['[root]', '0x1f: shop::pay (src/pay.rs:12:5)']}");

  g_assert_cmpuint(profile->n_events, ==, 2);
  assert_event(profile, "units", "shop::pay 7\n");
  g_assert_cmpstr(ember_test_get_function(profile, "shop::pay")->file, ==, "src/pay.rs");
  ember_assert_json_stacks("{'dhatFileVersion': 2, 'pps': [{'tb': 7, 'fs': [3]}], 'ftbl': []}",
                           "(unknown) 7\n", "not in the table");
  ember_assert_json_refused("{'dhatFileVersion': 1, 'aps': []}", EMBER_ERROR_UNSUPPORTED, "3.17");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/heaptrack/recorded/sums", GUINT_TO_POINTER(0), test_heaptrack_recorded);
  g_test_add_data_func("/heaptrack/recorded/times", GUINT_TO_POINTER(EMBER_KEEP_ALL),
                       test_heaptrack_recorded);
  g_test_add_func("/heaptrack/frames", test_heaptrack_frames);
  g_test_add_func("/heaptrack/version-2", test_heaptrack_version_2);
  g_test_add_func("/heaptrack/damage", test_heaptrack_damage);
  g_test_add_func("/massif/recorded", test_massif_recorded);
  g_test_add_func("/massif/frames", test_massif_frames);
  g_test_add_func("/massif/cut", test_massif_cut);
  g_test_add_func("/dhat/recorded", test_dhat_recorded);
  g_test_add_func("/dhat/modes", test_dhat_modes);
  return g_test_run();
}
