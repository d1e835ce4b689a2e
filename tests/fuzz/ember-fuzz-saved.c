/* The target for the inside of .ember files. Bytes that are changed in a file fail its checksum or
 * its compression, so the input is instead a list of edits to the unpacked columns of a sound one.
 */
#include "ember-columns.h"
#include "ember-fuzz.h"
#include "ember-saved-record.h"
#include "ember-test.h"

#define HEADER_SIZE 16
#define BODY_TYPE "(ayaa{say}ay)"

typedef struct {
  guint8 block; /* 0 is the record, and the columns follow */
  guint8 place;
  guint8 length; /* if the lowest bits are 0, the block grows by this many bytes */
  guint8 value;
} Edit;

typedef struct {
  EmberText input;
  guint n_blocks;
  guint block;
} Editor;

/* A floating "ay". */
static GVariant *
edit_block(Editor *self, GVariant *packed)
{
  g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(ember_unpack(packed));

  for (gsize at = 1; at + sizeof(Edit) <= self->input.length; at += sizeof(Edit)) {
    Edit edit;

    memcpy(&edit, self->input.data + at, sizeof edit);
    if (edit.block % self->n_blocks != self->block || bytes->len == 0)
      continue;
    for (guint i = 0; edit.length % 16 == 0 && i < edit.length; i++)
      g_byte_array_prepend(bytes, &edit.value, 1);
    bytes->data[(edit.place + (edit.length >> 4) * 256) % bytes->len] = edit.value;
  }
  self->block++;
  return ember_pack((EmberText){ (const char *) bytes->data, bytes->len });
}

static GVariant *
edit_body(GVariant *body, EmberText input)
{
  g_autoptr(GVariant) record = g_variant_get_child_value(body, 0);
  g_autoptr(GVariant) runs = g_variant_get_child_value(body, 1);
  g_autoptr(GVariant) columns = g_variant_get_child_value(runs, 0);
  Editor editor = { input, 1 + g_variant_n_children(columns) };
  GVariant *edited_record = edit_block(&editor, record);
  GVariantBuilder edited;

  g_variant_builder_init(&edited, G_VARIANT_TYPE("aa{say}"));
  g_variant_builder_open(&edited, G_VARIANT_TYPE("a{say}"));
  for (gsize i = 0; i < g_variant_n_children(columns); i++) {
    g_autoptr(GVariant) packed = NULL;
    const char *name;

    g_variant_get_child(columns, i, "{&s@ay}", &name, &packed);
    g_variant_builder_add(&edited, "{s@ay}", name, edit_block(&editor, packed));
  }
  g_variant_builder_close(&edited);
  for (gsize i = 1; i < g_variant_n_children(runs); i++) {
    g_autoptr(GVariant) run = g_variant_get_child_value(runs, i);

    g_variant_builder_add_value(&edited, run);
  }
  return g_variant_ref_sink(g_variant_new("(@ayaa{say}^ay)", edited_record, &edited, ""));
}

static GBytes *
edit_file(GBytes *sound, EmberText input)
{
  g_autoptr(GBytes) rest =
      g_bytes_new_from_bytes(sound, HEADER_SIZE, g_bytes_get_size(sound) - HEADER_SIZE);
  g_autoptr(GVariant) body =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(BODY_TYPE), rest, TRUE));
  g_autoptr(GVariant) edited = edit_body(body, input);
  GByteArray *file = g_byte_array_new();

  g_byte_array_append(file, g_bytes_get_data(sound, NULL), HEADER_SIZE);
  g_byte_array_append(file, g_variant_get_data(edited), g_variant_get_size(edited));
  ember_saved_file_seal(file->data, file->len);
  return g_byte_array_free_to_bytes(file);
}

void
ember_fuzz_saved_columns(EmberText input, guint32 choice)
{
  static const char *const files[] = { "ember/graph-1.ember", "ember/spans-1.ember",
                                       "ember/heap-1.ember", "ember/series-1.ember" };
  g_autoptr(GBytes) sound =
      ember_test_read(files[input.length > 0 ? (guint8) input.data[0] % G_N_ELEMENTS(files) : 0]);
  g_autoptr(GBytes) bytes = edit_file(sound, input);
  g_autoptr(EmberSavedFile) file = ember_saved_file_new(bytes, NULL);
  g_autoptr(GError) error = NULL;
  G_GNUC_UNUSED g_autoptr(EmberSavedRecord) record = ember_saved_record_read(file, "fuzzed", NULL);
  g_autoptr(EmberProfile) profile = ember_saved_file_read_run(
      file, 0, "fuzzed", ember_fuzz_choose(&choice, 4) != 0 ? EMBER_KEEP_ALL : 0, FALSE, NULL,
      &error);

  if (profile != NULL)
    ember_fuzz_examine_forged(profile, choice);
  else
    g_assert_true(g_utf8_validate(error->message, -1, NULL));
}
