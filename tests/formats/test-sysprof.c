/* Captures by Sysprof's library, and some that are written here from its structures. */
#include "ember-test.h"

#include <link.h>

#define KERNEL ((guint64) -128)
#define USER ((guint64) -512)

typedef struct {
  GString *bytes;
  gboolean is_big_endian;
  gsize frame_start;
} Capture;

static void
put(Capture *self, guint64 value, guint size)
{
  for (guint i = 0; i < size; i++)
    g_string_append_c(self->bytes, (char) (value >> 8 * (self->is_big_endian ? size - 1 - i : i)));
}

static void
put_text(Capture *self, const char *text, gsize size)
{
  g_string_append(self->bytes, text);
  for (gsize i = strlen(text); i < size; i++)
    put(self, 0, 1);
}

static Capture
start(gboolean is_big_endian)
{
  Capture self = { g_string_new(NULL), is_big_endian };

  put_text(&self, is_big_endian ? "\x5e\x97\xca\xfd\1" : "\x5e\x97\xca\xfd\1\1", 256);
  return self;
}

static void
begin_frame(Capture *self, guint type, guint32 pid, gint64 time)
{
  self->frame_start = self->bytes->len;
  put(self, 0, 4);
  put(self, pid, 4);
  put(self, time, 8);
  put(self, type, 1);
  put(self, 0, 7);
}

static void
end_frame(Capture *self)
{
  put(self, 0, -self->bytes->len % 8);

  const gsize length = self->bytes->len - self->frame_start;

  self->bytes->str[self->frame_start + self->is_big_endian] = (char) length;
  self->bytes->str[self->frame_start + !self->is_big_endian] = (char) (length >> 8);
}

#define add_sample(self, pid, time, ...)                                                           \
  add_stack(self, pid, time, (guint64[]){ __VA_ARGS__ }, sizeof((guint64[]){ __VA_ARGS__ }) / 8)

static void
add_stack(Capture *self, guint32 pid, gint64 time, const guint64 *addresses, guint depth)
{
  begin_frame(self, 2, pid, time);
  put(self, depth, 2);
  put(self, 0, 2);
  put(self, pid, 4);
  for (guint i = 0; i < depth; i++)
    put(self, addresses[i], 8);
  end_frame(self);
}

static void
add_map(Capture *self, guint32 pid, gint64 time, guint64 start_address, const char *path)
{
  begin_frame(self, 3, pid, time);
  put(self, start_address, 8);
  put(self, start_address + (1U << 28), 8);
  put_text(self, "", 16);
  put_text(self, path, strlen(path) + 1);
  end_frame(self);
}

static void
add_fork(Capture *self, guint32 parent, gint64 time, guint32 child)
{
  begin_frame(self, 5, parent, time);
  put(self, child, 4);
  end_frame(self);
}

/* Gzipped, in two chunks. */
static void
add_file(Capture *self, const char *name, const char *data, gsize length)
{
  g_autoptr(GBytes) packed = ember_test_gzip(data, length);
  const char *bytes = g_bytes_get_data(packed, &length);

  for (guint is_last = 0; is_last < 2; is_last++) {
    const gsize size = is_last ? length - 10 : 10;

    begin_frame(self, 13, -1, 0);
    put(self, is_last << (self->is_big_endian ? 15 : 0), 2);
    put(self, size, 2);
    put_text(self, name, 256);
    g_string_append_len(self->bytes, is_last ? bytes + 10 : bytes, (gssize) size);
    end_frame(self);
  }
}

/* In process 7, "main" is at 0x1000 and "work" at 0x1100. */
static void
add_bundle(Capture *self)
{
  Capture bundle = { g_string_new(NULL), self->is_big_endian };

  for (guint row = 0; row < 2; row++) {
    put(&bundle, 0x1000 + 0x100 * row, 8);
    put(&bundle, 0x1100 + 0x100 * row, 8);
    put(&bundle, 7, 4);
    put(&bundle, 96 + 5 * row, 4);
    put(&bundle, 0, 8);
  }
  put_text(&bundle, "", 32);
  put_text(&bundle, "main", 5);
  put_text(&bundle, "work", 5);
  add_file(self, "__symbols__.gz", bundle.bytes->str, bundle.bytes->len);
  g_string_free(bundle.bytes, TRUE);
}

static void
assert_stacks(Capture *self, const char *folded, const char *warning)
{
  g_autoptr(GString) bytes = self->bytes;
  g_autoptr(EmberProfile) profile = ember_test_load_bytes(bytes->str, bytes->len);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "samples");

  ember_assert_folded(snapshot, folded);
  if (warning != NULL)
    ember_assert_warning(profile, warning);
  else
    ember_assert_no_warnings(profile);
}

/* The figures are from libsysprof's own reader and resolver. */
static void
test_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("sysprof/mill.syscap");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 292);
  ember_assert_costs(snapshot, "grind", 204, 204);
  ember_assert_costs(snapshot, "tock", 18, 51);
  ember_assert_costs(snapshot, "wheat", 0, 129);
  g_assert_cmpint(snapshot->event->accuracy, ==, EMBER_ACCURACY_SAMPLED);
}

static const EmberTimeSeries *
find_series(const EmberProfile *profile, const char *name)
{
  guint32 index = 0;

  while (index < profile->n_series && !g_str_equal(profile->series[index].name, name))
    index++;
  g_assert_cmpuint(index, <, profile->n_series);
  return &profile->series[index];
}

/* See programs/capture.c. */
static void
test_all_frames(void)
{
  static const char *const stacks[][2] = {
    { "samples", "run;draw 2\nrun;load 1\n" },
    { "peak", "run;draw 20\nrun;load 100\n" },
    { "leaked", "run;draw 25\n" },
    { "allocations", "run;draw 2\nrun;load 1\n" },
  };
  g_autoptr(EmberProfile) profile = ember_test_load("sysprof/made.syscap");
  const EmberTimeSeries *marks = find_series(profile, "gtk");

  ember_assert_no_warnings(profile);
  for (gsize i = 0; i < G_N_ELEMENTS(stacks); i++) {
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, stacks[i][0]);

    ember_assert_folded(snapshot, stacks[i][1]);
  }
  g_assert_cmpstr(profile->command, ==, "shop -v");
  g_assert_cmpstr(profile->parts[0].program, ==, "shop");
  g_assert_cmpuint(profile->notes->len, ==, 0);
  g_assert_cmpstr(marks->owner, ==, "shop");
  g_assert_cmpstr(marks->marks[0].name, ==, "layout");
  g_assert_cmpstr(marks->marks[0].details, ==, "message: window");
  g_assert_cmpint(marks->marks[0].end - marks->marks[0].start, ==, 30);
  g_assert_cmpfloat(find_series(profile, "Memory: Used")->values[0].value, ==, 4096);
  g_assert_cmpstr(find_series(profile, "Memory: Used")->unit, ==, EMBER_UNIT_BYTES);
  g_assert_cmpfloat(find_series(profile, "gtk: fps")->values[0].value, ==, 59.5);
}

static void
test_bundle_and_kernel(void)
{
  static const char kallsyms[] = "ffffffff81000000 T vfs_read\nffffffff81000100 T _etext\n";

  for (gboolean is_big_endian = FALSE; is_big_endian <= TRUE; is_big_endian++) {
    Capture capture = start(is_big_endian);

    add_file(&capture, "/proc/kallsyms.gz", kallsyms, strlen(kallsyms));
    add_sample(&capture, 7, 10, KERNEL, 0xffffffff81000010, USER, 0x1100, 0x1010);
    add_sample(&capture, 7, 11, USER, 0x9, 0x1010);
    add_map(&capture, 7, 12, 0x1000, "/nowhere/shop");
    add_bundle(&capture);
    assert_stacks(&capture, "main;0x9 1\nmain;work;vfs_read 1\n", NULL);
  }
}

/* The child runs its parent's code until it maps its own. The frames are out of order. */
static void
test_fork_and_exec(void)
{
  Capture capture = start(FALSE);

  add_map(&capture, 8, 30, 0x1000, "/nowhere/cat");
  add_sample(&capture, 8, 40, 0x1120);
  add_sample(&capture, 8, 20, 0x1110);
  add_fork(&capture, 7, 10, 8);
  add_map(&capture, 7, 1, 0x1000, "/nowhere/shop");
  add_bundle(&capture);
  assert_stacks(&capture, "cat+0x120 1\nwork 1\n", "/nowhere/cat were not found");
}

/* Where the first byte of this program's file would be, going by its code. */
static int
find_base(struct dl_phdr_info *program, size_t size, void *base)
{
  for (const ElfW(Phdr) *at = program->dlpi_phdr; at < program->dlpi_phdr + program->dlpi_phnum;
       at++) {
    if (at->p_type == PT_LOAD && (at->p_flags & PF_X))
      *(guint64 *) base = program->dlpi_addr + at->p_vaddr - at->p_offset;
  }
  return 1;
}

/* The capture is of this very program. */
static void
test_names_from_files(void)
{
  g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
  Capture capture = start(FALSE);
  guint64 base = 0;

  dl_iterate_phdr(find_base, &base);
  add_map(&capture, 7, 1, base, path);
  add_sample(&capture, 7, 2, (guintptr) test_recording, (guintptr) test_all_frames + 1);
  assert_stacks(&capture, "test_all_frames;test_recording 1\n", NULL);
}

static void
test_damage(void)
{
  Capture capture = start(FALSE);

  add_sample(&capture, 7, 1, 0x10);
  begin_frame(&capture, 99, 7, 2);
  end_frame(&capture);
  begin_frame(&capture, 2, 7, 2);
  put(&capture, 500, 8);
  end_frame(&capture);
  add_sample(&capture, 7, 3, 0x10);
  assert_stacks(&capture, "0x10 2\n", "byte 320: skipped a record");

  capture = start(FALSE);
  add_sample(&capture, 7, 1, 0x10);
  add_sample(&capture, 7, 2, 0x10);
  g_string_truncate(capture.bytes, capture.bytes->len - 3);
  assert_stacks(&capture, "0x10 1\n", "cut off");

  capture = start(FALSE);
  add_sample(&capture, 7, 1, 0x10);
  begin_frame(&capture, 12, -1, 2);
  put(&capture, 0, 8);
  put_text(&capture, "Sampler", 32);
  put_text(&capture, "Lost 3 samples", 15);
  end_frame(&capture);
  assert_stacks(&capture, "0x10 1\n", "lost samples");
  ember_assert_text_refused("\x5e\x97\xca\xfd", EMBER_ERROR_MALFORMED, "cut off");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sysprof/recording", test_recording);
  g_test_add_func("/sysprof/all-frames", test_all_frames);
  g_test_add_func("/sysprof/bundle-and-kernel", test_bundle_and_kernel);
  g_test_add_func("/sysprof/fork-and-exec", test_fork_and_exec);
  g_test_add_func("/sysprof/names-from-files", test_names_from_files);
  g_test_add_func("/sysprof/damage", test_damage);
  return g_test_run();
}
