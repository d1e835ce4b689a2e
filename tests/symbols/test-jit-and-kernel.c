/* The code that has no file of its own: that of a JIT, the kernel, its modules and the vDSO. */
#include "ember-regular-file.h"
#include "ember-test-program.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

/* No process has it. */
#define PID 4294967290U
#define KERNEL_ID EMBER_TEXT("\x12\x34\x56\x78")
#define KALLSYMS                                                                                   \
  "0000000000000000 A fixed_percpu_data\n"                                                         \
  "ffffffff81000000 T _text\n"                                                                     \
  "ffffffff81000100 T __do_sys_read\n"                                                             \
  "ffffffff81000100 T __x64_sys_read\n"                                                            \
  "ffffffff81000200 t show\n"                                                                      \
  "ffffffff81000300 t show\n"                                                                      \
  "ffffffff81000400 T _etext\n"                                                                    \
  "ffffffffc0002040 t pcm_write\t[snd_pcm]\n"                                                      \
  "ffffffffc0002010 t pcm_read\t[snd_pcm]\n"

static void
test_map(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *jit = ember_symbolizer_add_jit(reader.symbolizer, PID, NULL);

  g_free(ember_test_folder_write(folder, "perf-4294967290.map",
                                 "\xef\xbb\xbf"
                                 "1000 100 JS:~old a.js:1:2\r\n"
                                 "no code\n"
                                 "0x1040 0x20 JS:*new a.js:3:4\n"
                                 "2000 10 LShop;::pay->LCart;::total",
                                 -1));
  ember_assert_frames(&reader, jit, 0x1000, "JS:~old a.js:1:2");
  ember_assert_frames(&reader, jit, 0x105f, "JS:*new a.js:3:4");
  ember_assert_frames(&reader, jit, 0x1060, "JS:~old a.js:1:2");
  ember_assert_frames(&reader, jit, 0x1100, "0x1100");
  ember_assert_frames(&reader, jit, 0x2000, "LShop;::pay;LCart;::total");
  g_assert_false(ember_object_depends_on_time(jit));
}

static void
put(GString *bytes, guint64 number, gsize size)
{
  g_string_append_len(bytes, (const char *) &number, (gssize) size);
}

/* A record of 64-bit numbers and perhaps a name. */
static void
put_record(GString *dump, guint type, guint64 time, const guint64 *numbers, gsize n_numbers,
           const char *name)
{
  const gsize name_size = name != NULL ? strlen(name) + 1 : 0;

  put(dump, type, 4);
  put(dump, 16 + 8 * n_numbers + name_size, 4);
  put(dump, time, 8);
  for (gsize i = 0; i < n_numbers; i++)
    put(dump, numbers[i], 8);
  g_string_append_len(dump, name, (gssize) name_size);
}

static const EmberLocation *
resolve_at(EmberTestReader *reader, EmberObject *jit, guint64 address, guint64 time,
           const char *expected)
{
  const EmberResolved frames = ember_symbolizer_resolve(reader->symbolizer, jit, address, time);
  const EmberProfile *profile = ember_builder_get_profile(reader->builder);
  const EmberLocation *location = &profile->locations[frames.locations[0]];

  g_assert_cmpstr(profile->functions[location->function].name, ==, expected);
  return location;
}

static void
test_dump(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  g_autoptr(GString) dump = g_string_new_len("DTiJ\1\0\0\0\x28\0\0\0", 12);
  EmberObject *jit = ember_symbolizer_add_jit(reader.symbolizer, PID, "/gone/jit-7.dump");

  for (guint i = 0; i < 7; i++)
    put(dump, 0, 4);
  put_record(dump, 2, 10, (guint64[]){ 0x1000, 1, 0x1004, 42 }, 4, "shop.js");
  put_record(dump, 0, 10, (guint64[]){ 7, 0x1000, 0x1000, 0x20, 1 }, 5, "first");
  put_record(dump, 1, 20, (guint64[]){ 7, 0x5000, 0x1000, 0x5000, 0x20, 1 }, 6, NULL);
  put_record(dump, 0, 30, (guint64[]){ 7, 0x1000, 0x1000, 0x10, 2 }, 5, "second");
  put_record(dump, 0, 40, (guint64[]){ 7, 0x1000, 0x1000, 0x10, 3 }, 5, "cut off");
  g_free(ember_test_folder_write(folder, "jit-7.dump", dump->str, (gssize) dump->len - 3));

  g_assert_true(ember_object_depends_on_time(jit));
  g_assert_cmpuint(resolve_at(&reader, jit, 0x1008, 29, "first")->line, ==, 42);
  g_assert_cmpuint(resolve_at(&reader, jit, 0x1008, 30, "second")->line, ==, 0);
  g_assert_cmpstr(resolve_at(&reader, jit, 0x5008, 25, "first")->file, ==, "shop.js");
  resolve_at(&reader, jit, 0x1008, 5, "first");
  resolve_at(&reader, jit, 0x1008, EMBER_LATEST_CODE, "second");
}

static void
test_files_are_fifos(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);

  ember_test_do(folder, "mkfifo perf-%u.map jit-7.dump", PID);
  ember_assert_frames(&reader, ember_symbolizer_add_jit(reader.symbolizer, PID, "jit-7.dump"), 16,
                      "0x10");
}

static void
test_cached_kernel(gconstpointer data)
{
  const guint64 moved = GPOINTER_TO_SIZE(data);
  const guint64 text = 0xffffffff81000000 + moved;
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *kernel =
      ember_symbolizer_add_kernel(reader.symbolizer, KERNEL_ID, "1.0", "_text", text);
  EmberObject *module =
      ember_symbolizer_add_module(reader.symbolizer, kernel, "/lib/modules/1.0/snd-pcm.ko.xz",
                                  EMBER_TEXT(""), 0xffffffffc0002000);

  g_free(ember_test_folder_write(folder, ".build-id/12/345678/kallsyms", KALLSYMS, -1));
  g_setenv("PERF_BUILDID_DIR", folder->path, TRUE);
  ember_assert_frames(&reader, kernel, text + 0x1ff, "__x64_sys_read");
  ember_assert_frames(&reader, kernel, text + 0x200, "show");
  ember_assert_frames(&reader, kernel, text + 0x300, "show");
  ember_assert_frames(&reader, kernel, 0xffffffffa0000000, "0xffffffffa0000000");
  /* In another boot, another build of the module may have been there. */
  ember_assert_frames(&reader, module, 0xffffffffc0002020,
                      moved == 0 ? "pcm_read" : "0xffffffffc0002020");

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  g_assert_cmpstr(profile->functions[1].name, ==, profile->functions[2].name);
  g_assert_cmpstr(profile->functions[0].object, ==, "[kernel.kallsyms]");
  g_assert_cmphex(profile->functions[0].flags, ==, EMBER_FUNCTION_KERNEL);
}

/* An ordinary program stands in for the kernel, and an object file for the module. */
static void
test_kernel_files(void)
{
  const guint64 text = 0xffffffff81000000;
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -g -o vmlinux till.c drawer.c; gcc -g -c drawer.c; "
                        "ld -r --build-id -o drawer.ko drawer.o");

  g_autoptr(GBytes) id = ember_test_read_build_id(folder, "vmlinux");
  g_autoptr(GBytes) module_id = ember_test_read_build_id(folder, "drawer.ko");
  const guint64 reference = ember_test_find_symbol(folder, "vmlinux", "_start");
  g_auto(EmberTestReader) reader = ember_test_reader_start(
      folder, &(EmberSymbolOptions){ .symbol_paths = (const char *[]){ folder->path, NULL } });
  EmberObject *kernel = ember_symbolizer_add_kernel(reader.symbolizer, ember_bytes_get_text(id),
                                                    "1.0", "_start", text);
  EmberObject *module = ember_symbolizer_add_module(
      reader.symbolizer, kernel, "[drawer]", ember_bytes_get_text(module_id), text + 0x100000);

  ember_assert_frames(&reader, kernel,
                      text + ember_test_find_symbol(folder, "vmlinux", "main") - reference, "main");
  ember_assert_frames(&reader, module,
                      text + 0x100000 + ember_test_find_symbol(folder, "drawer.ko", "open_drawer"),
                      "open_drawer");

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  g_assert_true(g_str_has_suffix(ember_test_get_function(profile, "main")->file, "/till.c"));
}

static void
test_compressed_module(void)
{
  const guint64 start = 0xffffffffc0100000;
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "gcc -c drawer.c; ld -r --build-id -o plain drawer.o; "
                        "xz <plain >drawer.ko.xz; gzip <plain >drawer.ko.gz");

  g_autoptr(GBytes) id = ember_test_read_build_id(folder, "plain");
  const guint64 address = start + ember_test_find_symbol(folder, "plain", "open_drawer");
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberObject *kernel = ember_symbolizer_add_kernel(reader.symbolizer, KERNEL_ID, "1.0", NULL, 0);
  const char *const paths[] = { "/lib/modules/1.0/drawer.ko.xz", "/lib/modules/1.0/drawer.ko.gz" };

  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    ember_assert_frames(&reader,
                        ember_symbolizer_add_module(reader.symbolizer, kernel, paths[i],
                                                    ember_bytes_get_text(id), start),
                        address, "open_drawer");
  }
}

static guint64
find_running_symbol(const EmberTestFolder *folder, const char *name)
{
  g_autofree char *line = ember_test_run(folder, "grep -m 1 ' %s$' /proc/kallsyms || :", name);

  return g_ascii_strtoull(line, NULL, 16);
}

static void
test_running_kernel(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  const guint64 text = find_running_symbol(folder, "_stext");
  const guint64 address = find_running_symbol(folder, "schedule");
  g_autofree char *unnamed = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  EmberSymbolizer *symbolizer = reader.symbolizer;
  struct utsname system;

  if (text == 0) {
    g_test_skip("reading the addresses in /proc/kallsyms needs CAP_SYSLOG");
    return;
  }
  g_assert_no_errno(uname(&system));
  ember_assert_frames(
      &reader,
      ember_symbolizer_add_kernel(symbolizer, EMBER_TEXT(""), system.release, "_stext", text),
      address, "schedule");
  /* Another build, and another boot that no build id vouches for. */
  ember_assert_frames(
      &reader, ember_symbolizer_add_kernel(symbolizer, KERNEL_ID, system.release, "_stext", text),
      address, unnamed);
  ember_assert_frames(&reader,
                      ember_symbolizer_add_kernel(symbolizer, EMBER_TEXT(""), system.release,
                                                  "_stext", text - 0x200000),
                      address, unnamed);
}

static void
test_vdso(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  void *vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const guint64 address = vdso != NULL ? (guintptr) dlsym(vdso, "__vdso_gettimeofday") : 0;
  const guint64 offset = address - getauxval(AT_SYSINFO_EHDR);
  g_autofree char *unnamed = g_strdup_printf("[vdso]+0x%" G_GINT64_MODIFIER "x", offset);
  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  struct utsname system;

  if (address == 0) {
    g_test_skip("this process has no __vdso_gettimeofday");
    return;
  }
  g_assert_no_errno(uname(&system));
  ember_symbolizer_add_kernel(reader.symbolizer, EMBER_TEXT(""), system.release, "_text", 0);
  ember_assert_frames(&reader,
                      ember_symbolizer_add_file(reader.symbolizer, "[vdso]", EMBER_TEXT("")),
                      offset, "__vdso_gettimeofday");
  ember_assert_frames(&reader, ember_symbolizer_add_file(reader.symbolizer, "[vdso]", KERNEL_ID),
                      offset, unnamed);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/jit/map", test_map);
  g_test_add_func("/jit/dump", test_dump);
  g_test_add_func("/jit/files-are-fifos", test_files_are_fifos);
  g_test_add_data_func("/kernel/cached", NULL, test_cached_kernel);
  g_test_add_data_func("/kernel/cached-in-another-boot", GSIZE_TO_POINTER(0x200000),
                       test_cached_kernel);
  g_test_add_func("/kernel/files", test_kernel_files);
  g_test_add_func("/kernel/compressed-module", test_compressed_module);
  g_test_add_func("/kernel/running", test_running_kernel);
  g_test_add_func("/kernel/vdso", test_vdso);
  return g_test_run();
}
