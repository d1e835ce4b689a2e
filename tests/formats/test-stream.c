#include "ember-stream.h"
#include "ember-test.h"

static EmberStream *
open_bytes(gconstpointer data, gsize length)
{
  g_autoptr(GBytes) bytes = g_bytes_new(data, length);
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);

  return ember_stream_new(input, NULL);
}

static GByteArray *
gzip(gconstpointer data, gsize length)
{
  return g_bytes_unref_to_array(ember_test_gzip(data, length));
}

/* Lines of many lengths, some longer than the window, with letters of up to four bytes. */
static GString *
make_text(void)
{
  static const char *const letters[] = { "a", "b", " ", "ß", "語", "😀" };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GString *text = g_string_new(NULL);

  for (guint line = 0; line < 3000; line++) {
    for (gint32 n = g_rand_int_range(random, 0, line % 1000 == 7 ? 200000 : 100); n > 0; n--)
      g_string_append(text, letters[g_rand_int_range(random, 0, G_N_ELEMENTS(letters))]);
    g_string_append_c(text, '\n');
  }
  return text;
}

static void
assert_yields(gconstpointer data, gsize length, const GString *expected)
{
  g_autoptr(EmberStream) stream = open_bytes(data, length);
  g_autoptr(GString) text = g_string_new(NULL);
  EmberText line;

  while (ember_stream_next_line(stream, &line))
    g_string_append_c(g_string_append_len(text, line.data, (gssize) line.length), '\n');
  g_assert_true(g_string_equal(text, expected));
  g_assert_cmpuint(ember_stream_get_line_number(stream), ==, 3000);
  g_assert_false(ember_stream_line_was_cut(stream));
  g_assert_null(ember_stream_get_error(stream));
  g_assert_null(ember_stream_get_damage(stream));
}

static void
test_encoding(gconstpointer encoding)
{
  g_autoptr(GString) text = make_text();
  g_autoptr(GString) marked = g_string_new("\xef\xbb\xbf");
  g_autoptr(GByteArray) packed = NULL;
  g_autofree char *encoded = NULL;
  gsize length = 0;

  for (gsize i = 0; i < text->len; i++) {
    if (text->str[i] == '\n')
      g_string_append_c(marked, '\r');
    g_string_append_c(marked, text->str[i]);
  }
  encoded = g_convert(marked->str, -1, encoding, "UTF-8", NULL, &length, NULL);
  packed = gzip(encoded, length);
  assert_yields(encoded, length, text);
  assert_yields(packed->data, packed->len, text);
}

static void
test_last_line(void)
{
  g_autoptr(EmberStream) stream = open_bytes("a\nbc", 4);
  EmberText lines = ember_stream_peek_lines(stream);

  g_assert_true(ember_text_is(lines, "a\n"));
  g_assert_false(ember_stream_line_was_cut(stream));
  ember_stream_skip_lines(stream, lines.length, 1);
  lines = ember_stream_peek_lines(stream);
  g_assert_true(ember_text_is(lines, "bc\n"));
  g_assert_true(ember_stream_line_was_cut(stream));
  ember_stream_skip_lines(stream, lines.length, 1);
  g_assert_cmpuint(ember_stream_peek_lines(stream).length, ==, 0);
  g_assert_cmpuint(ember_stream_get_offset(stream), ==, 4);
}

static void
test_members(gconstpointer fixture)
{
  g_autoptr(GBytes) bytes = ember_test_read(fixture);
  g_autoptr(EmberProfile) profile = ember_test_load(fixture);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberStream) cut =
      open_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes) - 3);

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "main;read 3\nmain;write 2\n");
  ember_stream_drain(cut);
  g_assert_nonnull(ember_stream_get_damage(cut));
}

static void
test_gzip_padding(void)
{
  g_autoptr(GByteArray) packed = gzip("a;b 1\n", 6);
  g_autoptr(EmberProfile) profile = NULL;

  g_byte_array_append(packed, (const guint8[512]){ 0 }, 512);
  profile = ember_test_load_bytes(packed->data, packed->len);
  ember_assert_no_warnings(profile);
}

static void
test_gzip_checksum(gconstpointer text)
{
  g_autoptr(GByteArray) packed = gzip(text, strlen(text));
  g_autoptr(EmberProfile) profile = NULL;

  packed->data[packed->len - 8] ^= 1;
  profile = ember_test_load_bytes(packed->data, packed->len);
  ember_assert_warning(profile, "input: the gzip checksum is wrong");
}

static void
test_cut_gzip_gives_what_it_holds(void)
{
  g_autoptr(GString) text = make_text();
  g_autoptr(GByteArray) packed = gzip(text->str, text->len);
  g_autoptr(EmberStream) stream = open_bytes(packed->data, packed->len - 20);
  const EmberText all = ember_stream_peek_all(stream);

  g_assert_cmpuint(all.length, >, text->len - 200);
  g_assert_cmpmem(all.data, all.length, text->str, all.length);
  ember_assert_contains(ember_stream_get_damage(stream), "cut off");
  ember_assert_bytes_refused(packed->data, 10, EMBER_ERROR_MALFORMED, "cut off");
}

static void
test_broken_utf16(void)
{
  static const char text[] = "\xff\xfe"
                             "a\0 \0"
                             "1\0\n\0\x00\xdc"
                             "b\0";
  g_autoptr(EmberProfile) profile = ember_test_load_bytes(text, sizeof text - 1);

  g_assert_cmpint(profile->parts[0].totals[0], ==, 1);
  ember_assert_warning(profile, "UTF-16");
}

/* This reader stops at the end of its dictionary, long before the checksum. */
static void
test_checksum_behind_the_profile(void)
{
  g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(ember_test_read("pstats/orders.pstats"));
  g_autofree guint8 *padding = g_malloc0(1U << 20);
  g_autoptr(GByteArray) packed = NULL;
  g_autoptr(EmberProfile) profile = NULL;

  g_byte_array_append(bytes, padding, 1U << 20);
  packed = gzip(bytes->data, bytes->len);
  packed->data[packed->len - 8] ^= 1;
  profile = ember_test_load_bytes(packed->data, packed->len);
  ember_assert_warning(profile, "the gzip checksum is wrong");
}

/* Numbered lines, several times as many as are unpacked before another thread takes over. */
static GString *
make_long_text(void)
{
  GString *text = g_string_new(NULL);

  for (guint line = 0; line < 500000; line++)
    g_string_append_printf(text, "line %u\n", line);
  return text;
}

static EmberStream *
open_file(const EmberTestFolder *folder, const GByteArray *bytes, gsize length)
{
  g_autofree char *path =
      ember_test_folder_write(folder, "packed", (const char *) bytes->data, (gssize) length);

  return ember_stream_open(path, NULL, NULL);
}

static gboolean
count_taken(gsize n_taken, gpointer sum, GError **error)
{
  *(gsize *) sum += n_taken;
  return TRUE;
}

static void
test_ahead_whole(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GString) text = make_long_text();
  g_autoptr(GByteArray) packed = gzip(text->str, text->len);
  g_autoptr(EmberStream) stream = open_file(folder, packed, packed->len);
  gsize n_taken = 0;

  ember_stream_set_watch(stream, count_taken, &n_taken);
  ember_stream_peek(stream, text->len / 2);
  g_assert_false(ember_stream_is_plain(stream));
  g_assert_cmpuint(n_taken, <, packed->len);

  const EmberText all = ember_stream_peek_all(stream);

  g_assert_cmpmem(all.data, all.length, text->str, text->len);
  g_assert_true(ember_stream_check(stream));
  g_assert_cmpuint(n_taken, ==, packed->len);
  g_assert_null(ember_stream_get_damage(stream));
}

static void
test_ahead_cut(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GString) text = make_long_text();
  g_autoptr(GByteArray) packed = gzip(text->str, text->len);
  g_autoptr(EmberStream) stream = open_file(folder, packed, packed->len - 20);
  const EmberText all = ember_stream_peek_all(stream);

  g_assert_cmpuint(all.length, >, text->len - 200);
  g_assert_cmpmem(all.data, all.length, text->str, all.length);
  ember_assert_contains(ember_stream_get_damage(stream), "cut off");
}

static gboolean
refuse(gsize n_taken, gpointer data, GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "enough");
  return FALSE;
}

static void
test_ahead_stopped(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GString) text = make_long_text();
  g_autoptr(GByteArray) packed = gzip(text->str, text->len);
  g_autoptr(EmberStream) stream = open_file(folder, packed, packed->len);

  ember_stream_peek(stream, text->len / 2);
  ember_stream_set_watch(stream, refuse, NULL);
  g_assert_cmpuint(ember_stream_peek_all(stream).length, ==, 0);
  g_assert_error(ember_stream_get_error(stream), G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/stream/encoding/utf-8", "UTF-8", test_encoding);
  g_test_add_data_func("/stream/encoding/utf-16le", "UTF-16LE", test_encoding);
  g_test_add_data_func("/stream/encoding/utf-16be", "UTF-16BE", test_encoding);
  g_test_add_func("/stream/encoding/broken", test_broken_utf16);
  g_test_add_func("/stream/last-line", test_last_line);
  g_test_add_data_func("/stream/members/gzip", "compressed/two-members.folded.gz", test_members);
  g_test_add_data_func("/stream/members/zstd", "compressed/two-members.folded.zst", test_members);
  g_test_add_data_func("/stream/members/xz", "compressed/two-members.folded.xz", test_members);
  g_test_add_data_func("/stream/members/bzip2", "compressed/two-members.folded.bz2", test_members);
  g_test_add_func("/stream/gzip/padding", test_gzip_padding);
  g_test_add_data_func("/stream/gzip/checksum/lines", "a;b 1\n", test_gzip_checksum);
  g_test_add_data_func("/stream/gzip/checksum/json",
                       "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1,\"pid\":1,\"tid\":1}]",
                       test_gzip_checksum);
  g_test_add_func("/stream/gzip/cut", test_cut_gzip_gives_what_it_holds);
  g_test_add_func("/stream/gzip/checksum/behind-the-profile", test_checksum_behind_the_profile);
  g_test_add_func("/stream/ahead/whole", test_ahead_whole);
  g_test_add_func("/stream/ahead/cut", test_ahead_cut);
  g_test_add_func("/stream/ahead/stopped", test_ahead_stopped);
  return g_test_run();
}
