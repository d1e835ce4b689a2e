/* Which symbol names an address, and how. */
#include "ember-merge.h"
#include "ember-test-program.h"

static guint64
find_function(const EmberTestFolder *folder, const char *symbol)
{
  return ember_test_find_offset(folder, "program",
                                ember_test_find_symbol(folder, "program", symbol));
}

/* A profile with a sample at the start of each of the symbols. */
static EmberProfile *
sample_symbols(const EmberTestFolder *folder, const char *const *symbols)
{
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "program", NULL);

  for (; *symbols != NULL; symbols++)
    ember_test_reader_sample(&reader, EMBER_ROOT, object, find_function(folder, *symbols));
  return ember_test_reader_finish(&reader);
}

static void
assert_profile(const EmberProfile *profile, const char *expected)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, expected);
}

static void
test_overloads(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "g++ -O0 -o program cart.cpp");

  g_autoptr(EmberProfile) all = sample_symbols(
      folder, (const char *[]){ "_ZN4shop4Cart3addEi", "_ZN4shop4Cart3addEPKc",
                                "_ZNK4shop4Cart5totalEv", "_Z5twiceIlET_S0_", NULL });
  g_autoptr(EmberProfile) first =
      sample_symbols(folder, (const char *[]){ "_ZN4shop4Cart3addEi", NULL });
  g_autoptr(EmberProfile) second =
      sample_symbols(folder, (const char *[]){ "_ZN4shop4Cart3addEPKc", NULL });
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);

  assert_profile(all, "shop::Cart::add(char const*) 1\nshop::Cart::add(int) 1\n"
                      "shop::Cart::total 1\ntwice<long> 1\n");
  assert_profile(first, "shop::Cart::add 1\n");
  assert_profile(second, "shop::Cart::add 1\n");

  /* They look the same in their own runs, but must not add up. */
  ember_builder_add_parts(builder, first, (guint8[]){ TRUE });
  ember_builder_add_parts(builder, second, (guint8[]){ TRUE });
  ember_builder_add_parts(builder, all, (guint8[]){ TRUE });

  g_autoptr(EmberProfile) joined = ember_builder_finish(builder, NULL);

  assert_profile(joined, "shop::Cart::add(char const*) 2\nshop::Cart::add(int) 2\n"
                         "shop::Cart::total 1\ntwice<long> 1\n");
}

static void
test_inlined_without_mangled_names(void)
{
  static const char *const names[] = {
    "(anonymous namespace)::round_up(long int)",
    "(anonymous namespace)::round_up(char const*)",
    "main::{lambda#1}::operator()",
    "main::{lambda#2}::operator()",
  };
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "g++ -O1 -g -o program cart.cpp");

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "program", NULL);
  const guint64 start = find_function(folder, "main");

  for (guint64 offset = start; offset < start + 400; offset++)
    ember_test_reader_sample(&reader, EMBER_ROOT, object, offset);

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    g_assert_true(g_str_has_suffix(ember_test_get_function(profile, names[i])->file, "/cart.cpp"));
}

static void
test_statics(gconstpointer command)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "%s", (const char *) command);

  g_autofree char *symbols = ember_test_run(folder, "nm -n program | grep ' count$'");
  const guint64 offset_of_0 = ember_test_find_offset(folder, "program", 0);
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "program", NULL);

  for (char *line = symbols; *line != '\0'; line = strchr(line, '\n') + 1) {
    ember_assert_frames(&reader, object, g_ascii_strtoull(line, NULL, 16) + offset_of_0, "count");
    ember_assert_frames(&reader, object, g_ascii_strtoull(line, NULL, 16) + offset_of_0 + 1,
                        "count");
  }

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpint(snapshot->costs[0].self, ==, 2);
  g_assert_cmpint(snapshot->costs[1].self, ==, 2);
  if (strstr(command, "objcopy") == NULL) {
    g_assert_cmpstr(ember_skip_folders(profile->functions[0].file), ==, "till.c");
    g_assert_cmpstr(ember_skip_folders(profile->functions[1].file), ==, "drawer.c");
  }
}

/* Not the weak one, not the one with underscores, and of the others the longer. */
static void
test_aliases(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -O0 -o program till.c drawer.c");

  g_autoptr(EmberProfile) profile = sample_symbols(folder, (const char *[]){ "ring", NULL });

  assert_profile(profile, "ring_up 1\n");
}

typedef struct {
  const char *needs;
  const char *command;
  const char *stub;
} StubCase;

static void
test_stub(gconstpointer data)
{
  const StubCase *test = data;

  if (!ember_test_needs(test->needs))
    return;

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();
  g_autofree char *line =
      ember_test_run(folder, "%s -d program | grep '^0.* <%s>:'", test->command, test->stub);
  const guint64 offset =
      ember_test_find_offset(folder, "program", g_ascii_strtoull(line, NULL, 16));
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "program", NULL);

  ember_assert_frames(&reader, object, offset, test->stub);
  ember_assert_frames(&reader, object, offset + 5, test->stub);
}

static void
test_stripped(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -O0 -o program till.c drawer.c; strip -o bare program");

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "bare", NULL);
  const guint64 ring = find_function(folder, "ring");
  const guint64 next = find_function(folder, "main");
  g_autofree char *ring_name = g_strdup_printf("bare+0x%" G_GINT64_MODIFIER "x", ring);
  g_autofree char *next_name = g_strdup_printf("bare+0x%" G_GINT64_MODIFIER "x", next);

  ember_assert_frames(&reader, object, ring, ring_name);
  ember_assert_frames(&reader, object, next - 1, ring_name);
  ember_assert_frames(&reader, object, next, next_name);
  ember_assert_frames(&reader, NULL, 0xabc, "0xabc");

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  g_assert_cmphex(ember_test_get_function(profile, ring_name)->flags, ==, EMBER_FUNCTION_UNNAMED);
  g_assert_cmpint(g_array_index(profile->parts[0].objects, EmberObjectInfo, 0).state, ==,
                  EMBER_OBJECT_STRIPPED);
}

static void
test_embedded_symbols(void)
{
  if (!ember_test_needs("xz"))
    return;

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -O0 -o program till.c drawer.c; "
                        "objcopy --only-keep-debug program inner; xz inner; "
                        "objcopy --strip-all --add-section .gnu_debugdata=inner.xz program bare");

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);

  ember_assert_frames(&reader, ember_test_reader_add_file(&reader, folder, "bare", NULL),
                      find_function(folder, "open_drawer"), "open_drawer");
}

int
main(int argc, char **argv)
{
  static const StubCase lazy = { "gcc", "gcc -o program till.c drawer.c; objdump", "printf@plt" };
  static const StubCase protected = {
    "gcc", "gcc -fcf-protection -Wl,-z,ibtplt,-z,now -o program till.c drawer.c; objdump",
    "printf@plt"
  };
  static const StubCase bound = { "gcc", "gcc -o program till.c drawer.c; objdump",
                                  "__cxa_finalize@plt" };
  static const StubCase arm = {
    "clang-14 ld.lld-14 llvm-objdump-14",
    "clang-14 --target=aarch64-linux-gnu -c attic.s; ld.lld-14 -shared -o program attic.o; "
    "llvm-objdump-14",
    "further@plt"
  };

  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/names/overloads", test_overloads);
  g_test_add_func("/names/inlined-without-mangled-names", test_inlined_without_mangled_names);
  g_test_add_data_func("/names/statics/debug-info", "gcc -g -o program till.c drawer.c",
                       test_statics);
  g_test_add_data_func("/names/statics/file-symbols", "gcc -o program till.c drawer.c",
                       test_statics);
  g_test_add_data_func("/names/statics/nothing",
                       "gcc -o program till.c drawer.c; objcopy -N till.c -N drawer.c program",
                       test_statics);
  g_test_add_func("/names/aliases", test_aliases);
  g_test_add_data_func("/names/stub/lazy", &lazy, test_stub);
  g_test_add_data_func("/names/stub/protected", &protected, test_stub);
  g_test_add_data_func("/names/stub/bound", &bound, test_stub);
  g_test_add_data_func("/names/stub/aarch64", &arm, test_stub);
  g_test_add_func("/names/stripped", test_stripped);
  g_test_add_func("/names/embedded-symbols", test_embedded_symbols);
  return g_test_run();
}
