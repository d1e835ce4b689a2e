/* Lines and inlined frames, at every address of small programs, beside llvm-addr2line. */
#include "ember-test-program.h"

#include <libiberty/demangle.h>

typedef struct {
  const char *name;
  const char *needs;
  const char *command;   /* it makes "program" */
  const char *functions; /* a pattern for those to look at */
  const char *peer_file; /* what llvm-addr2line reads, if not the program */
} Build;

#define C_SOURCES "-o program till.c drawer.c"
#define C_FUNCTIONS "main|count|open_drawer|__ring_up_quickly"
#define CPP_FUNCTIONS "main|Cart|twice"

static const Build builds[] = {
  { "gcc", "gcc", "gcc -O2 -g " C_SOURCES, C_FUNCTIONS },
  { "dwarf-4-fixed-address", "gcc", "gcc -O2 -gdwarf-4 -no-pie " C_SOURCES, C_FUNCTIONS },
  { "dwarf-64-compressed", "gcc", "gcc -O1 -g -gdwarf64 -gz " C_SOURCES, C_FUNCTIONS },
  { "link-time-optimised", "gcc", "gcc -O2 -g -flto " C_SOURCES, C_FUNCTIONS },
  /* The peer finds no inlined functions in these .dwo files, so it reads a build without them. */
  { "split", "clang-14",
    "clang-14 -O2 -g -gsplit-dwarf -c till.c drawer.c; clang-14 -o program till.o drawer.o; "
    "clang-14 -O2 -g -o twin till.c drawer.c",
    C_FUNCTIONS, "twin" },
  /* The peer is misled by the code that was discarded, so it reads a copy that never had it. */
  { "discarded-code", "gcc",
    "gcc -O2 -g -ffunction-sections -Wl,--gc-sections " C_SOURCES "; "
    "sed -i /TEN/s/.*// drawer.c; "
    "gcc -O2 -g -ffunction-sections -Wl,--gc-sections -o twin till.c drawer.c",
    C_FUNCTIONS, "twin" },
  { "shared-by-dwz", "g++ dwz",
    "g++ -O2 -g -o program cart.cpp; cp program twin; cp program other; "
    "dwz -m shared.debug program other",
    CPP_FUNCTIONS, "twin" },
  { "g++", "g++", "g++ -O2 -g -o program cart.cpp", CPP_FUNCTIONS },
  { "clang-lld", "clang++-14 ld.lld-14", "clang++-14 -O2 -g -fuse-ld=lld-14 -o program cart.cpp",
    CPP_FUNCTIONS },
  { "rust", "rustc", "rustc -O -g -o program scales.rs", "scales" },
};

static char *
list_addresses(const EmberTestFolder *folder, const char *functions)
{
  g_autofree char *symbols = ember_test_run(
      folder, "nm -S program | grep -iE '^[0-9a-f]+ [0-9a-f]+ [tw] .*(%s)'", functions);
  GString *addresses = g_string_new(NULL);

  for (char *line = symbols; *line != '\0'; line = strchr(line, '\n') + 1) {
    const guint64 start = g_ascii_strtoull(line, &line, 16);
    const guint64 size = g_ascii_strtoull(line, &line, 16);

    for (guint64 address = start; address < start + size; address++)
      g_string_append_printf(addresses, "0x%" G_GINT64_MODIFIER "x\n", address);
  }
  return g_string_free(addresses, FALSE);
}

/* The peer has the mangled name where there is one, and else the last part of the name. */
static void
assert_same_function(const char *whole_name, const char *short_name, const char *peer_name)
{
  g_autofree char *demangled = cplus_demangle(peer_name, DMGL_AUTO);

  if (demangled != NULL)
    g_assert_cmpstr(short_name != NULL ? short_name : whole_name, ==, demangled);
  else if (!g_str_has_prefix(peer_name, "ring") && !g_str_has_prefix(peer_name, "__ring"))
    ember_assert_contains(whole_name, peer_name);
}

/* "/home/user/till.h:4 (discriminator 2)" */
static void
assert_same_line(const char *file, guint32 line, char *peer_position)
{
  char *colon = strrchr(peer_position, ':');

  g_assert_cmpuint(line, ==, g_ascii_strtoull(colon + 1, NULL, 10));
  *colon = '\0';
  if (line != 0) {
    g_autofree char *peer_file = g_canonicalize_filename(peer_position, "/");

    g_assert_cmpstr(file, ==, peer_file);
  }
}

static void
test_agrees(gconstpointer data)
{
  const Build *build = data;

  if (!ember_test_needs("llvm-addr2line-14") || !ember_test_needs(build->needs))
    return;

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "%s", build->command);

  g_autofree char *addresses = list_addresses(folder, build->functions);
  g_autofree char *list = ember_test_folder_write(folder, "addresses", addresses, -1);
  g_autofree char *answers = ember_test_run(folder, "llvm-addr2line-14 -afi -e %s < %s",
                                            build->peer_file ?: "program", list);
  g_auto(GStrv) lines = g_strsplit(answers, "\n", -1);
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *object = ember_test_reader_add_file(&reader, folder, "program", NULL);
  const guint64 offset_of_0 = ember_test_find_offset(folder, "program", 0);
  const EmberProfile *profile = ember_builder_get_profile(reader.builder);
  guint32 deepest = 0;

  for (char **at = lines; **at != '\0';) {
    const guint64 address = g_ascii_strtoull(*at++, NULL, 16);
    const EmberResolved frames =
        ember_symbolizer_resolve(reader.symbolizer, object, address + offset_of_0, 0);

    for (guint32 depth = frames.length; depth-- > 0; at += 2) {
      EmberLocation location = profile->locations[frames.locations[depth]];
      const EmberFunctionInfo *function = &profile->functions[location.function];

      if (depth == frames.length - 1)
        location.line = ember_debug_info_find_line(ember_object_get_debug_info(object), address,
                                                   &location.file);
      g_assert_cmphex(location.address, ==, address);
      g_assert_cmpstr(function->file, !=, "");
      assert_same_function(function->name, function->other_name, at[0]);
      assert_same_line(location.file, location.line, at[1]);
    }
    g_assert_true(**at == '\0' || g_str_has_prefix(*at, "0x"));
    deepest = MAX(deepest, frames.length);
  }
  g_assert_cmpuint(deepest, >, 1);
}

/* The first address of the static function in till.c at which mix() runs. */
static guint64
find_inlined_code(const EmberTestFolder *folder)
{
  const guint64 start = ember_test_find_symbol(folder, "program", "count");
  g_autofree char *first =
      ember_test_run(folder,
                     "seq %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " | xargs printf '%%x\\n' | "
                     "addr2line -afp -e program | grep -m 1 ': mix at'",
                     start, start + 64);

  return ember_test_find_offset(folder, "program", g_ascii_strtoull(first, NULL, 16));
}

static void
test_folding(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -O2 -g " C_SOURCES);

  const guint64 offset = find_inlined_code(folder);
  g_auto(EmberTestReader) plain = ember_test_reader_start(folder, NULL);
  g_auto(EmberTestReader) folding =
      ember_test_reader_start(folder, &(EmberSymbolOptions){ .fold_inlined = TRUE });

  ember_assert_frames(&plain, ember_test_reader_add_file(&plain, folder, "program", NULL), offset,
                      "count;mix_twice;mix");
  ember_assert_frames(&folding, ember_test_reader_add_file(&folding, folder, "program", NULL),
                      offset, "count");

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&plain);
  g_autoptr(EmberProfile) folded = ember_test_reader_finish(&folding);
  const EmberFunctionInfo *mix = ember_test_get_function(profile, "mix");

  g_assert_true(g_str_has_suffix(mix->file, "/till.h"));
  g_assert_true(g_str_has_suffix(mix->object, "/program"));
  g_assert_cmpuint(mix->line, ==, 2);
  g_assert_cmphex(mix->flags, ==, EMBER_FUNCTION_INLINED);
  g_assert_cmpuint(folded->locations[0].line, ==, 14);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(builds); i++) {
    g_autofree char *path = g_strconcat("/debug-info/agrees/", builds[i].name, NULL);

    g_test_add_data_func(path, &builds[i], test_agrees);
  }
  g_test_add_func("/debug-info/folding", test_folding);
  return g_test_run();
}
