/* Unwinding a real stack beside glibc's backtrace(), and made-up stacks of AArch64. */
#include "ember-regular-file.h"
#include "ember-test-program.h"
#include "ember-unwinder.h"

/* All that perf samples on x86-64 but the flags and segments. */
#define X86_REGISTERS 0xff01ffU
#define ARM_REGISTERS ((G_GUINT64_CONSTANT(1) << 33) - 1)
#define ARM_STACK 0x7f0000U

typedef struct {
  EmberRange range;
  guint64 offset;
  EmberObject *object;
} Mapping;

typedef struct {
  GArray *mappings;
  EmberStackDump dump;
  GArray *addresses;
  EmberUnwound outcome;
} Walk;

static gboolean
find_code(gpointer data, guint64 address, EmberObject **object, guint64 *offset)
{
  const GArray *mappings = data;

  for (guint i = 0; i < mappings->len; i++) {
    const Mapping *mapping = &g_array_index(mappings, Mapping, i);

    if (ember_range_contains(mapping->range, address)) {
      *object = mapping->object;
      *offset = address - mapping->range.start + mapping->offset;
      return TRUE;
    }
  }
  return FALSE;
}

static gpointer
walk(gpointer data)
{
  Walk *self = data;
  g_autoptr(EmberUnwinder) unwinder = ember_unwinder_new();

  g_array_set_size(self->addresses, 0);
  self->outcome =
      ember_unwinder_walk(unwinder, &self->dump, find_code, self->mappings, self->addresses);
  return NULL;
}

static GBytes *
read_file(const EmberTestFolder *folder, const char *name)
{
  g_autofree char *path = ember_test_folder_get_path(folder, name);

  return ember_regular_file_read(path);
}

static GArray *
read_mappings(const EmberTestFolder *folder, EmberSymbolizer *symbolizer)
{
  g_autofree char *text = ember_test_run(folder, "grep 'r-xp.*/' maps");
  GArray *mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));

  for (char *rest = g_strchomp(text), *line; (line = strsep(&rest, "\n")) != NULL;) {
    Mapping mapping;

    mapping.range.start = g_ascii_strtoull(line, &line, 16);
    mapping.range.end = g_ascii_strtoull(line + 1, &line, 16);
    mapping.offset = g_ascii_strtoull(line + strlen(" r-xp "), &line, 16);
    mapping.object = ember_symbolizer_add_file(symbolizer, strchr(line, '/'), EMBER_TEXT(""));
    g_array_append_val(mappings, mapping);
  }
  return mappings;
}

/* Only the return into the signal's frame, and the instruction that was interrupted, are exact. */
static void
assert_same_callers(const GArray *addresses, GBytes *frames)
{
  const guint64 *expected = g_bytes_get_data(frames, NULL);

  for (guint i = 1; i < addresses->len; i++)
    g_assert_cmphex(g_array_index(addresses, guint64, i), ==, expected[i] - (i != 2 && i != 3));
}

/* @command builds cellar.c and runs it. */
static void
test_x86(gconstpointer command)
{
#ifndef __x86_64__
  g_test_skip("the program runs only on x86-64");
  return;
#endif
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "%s", (const char *) command);

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  g_autoptr(GArray) mappings = read_mappings(folder, reader.symbolizer);
  g_autoptr(GBytes) registers = read_file(folder, "registers");
  g_autoptr(GBytes) stack = read_file(folder, "stack");
  g_autoptr(GBytes) frames = read_file(folder, "frames");
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(guint64));
  const EmberStackDump dump = { EMBER_MACHINE_X86_64, X86_REGISTERS,
                                g_bytes_get_data(registers, NULL), g_bytes_get_data(stack, NULL),
                                g_bytes_get_size(stack) };
  Walk here = { mappings, dump, own };
  Walk there = { mappings, dump, others };
  GThread *thread = g_thread_new("unwinder", walk, &there);

  walk(&here);
  g_thread_join(thread);
  g_assert_cmpuint(own->len, >, 200);
  g_assert_cmpuint(own->len, ==, g_bytes_get_size(frames) / sizeof(guint64));
  g_assert_cmpmem(own->data, own->len * sizeof(guint64), others->data,
                  others->len * sizeof(guint64));
  assert_same_callers(own, frames);
  g_assert_cmpint(here.outcome, ==, EMBER_UNWOUND_WHOLE);

  here.dump.stack_size -= 2000;
  walk(&here);
  g_assert_cmpuint(own->len, <, others->len);
  g_assert_cmpuint(own->len, >, 10);
  assert_same_callers(own, frames);
  g_assert_cmpint(here.outcome, ==, EMBER_UNWOUND_DUMP_ENDED);
}

static void
assert_walk(Walk *self, const guint64 *expected, gsize length)
{
  walk(self);
  g_assert_cmpuint(self->addresses->len, ==, length);
  for (gsize i = 0; i < length; i++)
    g_assert_cmphex(g_array_index(self->addresses, guint64, i), ==, expected[i]);
  g_assert_cmpint(self->outcome, ==, EMBER_UNWOUND_WHOLE);
}

/* The stacks are those that the instructions of attic.s would leave. */
static void
test_arm(void)
{
  if (!ember_test_needs("clang-14 ld.lld-14"))
    return;

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "clang-14 --target=aarch64-linux-gnu -c attic.s; "
                        "ld.lld-14 -shared --eh-frame-hdr -o program attic.o");

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);
  g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
  const guint64 leaf = ember_test_find_symbol(folder, "program", "leaf");
  const guint64 in_signer = ember_test_find_symbol(folder, "program", "signer") + 16;
  const guint64 in_tableless = ember_test_find_symbol(folder, "program", "tableless") + 12;
  const guint64 in_framed = ember_test_find_symbol(folder, "program", "framed") + 12;
  const guint64 in_outermost = ember_test_find_symbol(folder, "program", "outermost") + 4;
  const guint64 signal_return = ember_test_find_symbol(folder, "program", "signal_return");
  const Mapping code = { { leaf, leaf + 4096 },
                         ember_test_find_offset(folder, "program", leaf),
                         ember_test_reader_add_file(&reader, folder, "program", NULL) };
  guint64 registers[33] = { [29] = ARM_STACK, [30] = in_signer, [31] = ARM_STACK, [32] = leaf };
  guint64 stack[80] = {
    [0] = ARM_STACK + 32, [1] = in_tableless | G_GUINT64_CONSTANT(0x5a) << 48,
    [4] = ARM_STACK + 80, [5] = in_framed,
    [11] = in_outermost,
  };
  Walk self = { g_array_append_val(mappings, code),
                { EMBER_MACHINE_AARCH64, ARM_REGISTERS, registers, stack, sizeof stack },
                addresses };

  assert_walk(&self,
              (guint64[]){ leaf, in_signer - 1, in_tableless - 1, in_framed - 1, in_outermost - 1 },
              5);

  /* The leaf as a handler that has interrupted itself. The saved x0 is at byte 312. */
  registers[30] = signal_return;
  stack[39 + 30] = in_outermost;
  stack[39 + 31] = ARM_STACK + sizeof stack;
  stack[39 + 32] = leaf + 4;
  assert_walk(&self, (guint64[]){ leaf, signal_return, leaf + 4, in_outermost - 1 }, 4);
}

#define RUN "-o program cellar.c; ./program"

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/unwinder/x86/no-frame-pointers", "gcc -O2 " RUN "; strip program",
                       test_x86);
  g_test_add_data_func("/unwinder/x86/static", "gcc -O2 -static " RUN, test_x86);
  /* The second build has the same code, but its tables are elsewhere or missing. */
  g_test_add_data_func("/unwinder/x86/debug-frame",
                       "gcc -O2 " RUN "; gcc -O2 -g -fno-asynchronous-unwind-tables -o program "
                       "cellar.c",
                       test_x86);
  g_test_add_data_func("/unwinder/x86/frame-pointers",
                       "gcc -O1 -fno-omit-frame-pointer " RUN "; gcc -O1 -fno-omit-frame-pointer "
                       "-fno-asynchronous-unwind-tables -o program cellar.c",
                       test_x86);
  g_test_add_func("/unwinder/aarch64", test_arm);
  return g_test_run();
}
