#include "ember-archive.h"
#include "ember-flame-svg-attributes.h"
#include "ember-formats.h"
#include "ember-fuzz.h"
#include "ember-metric.h"
#include "ember-source-mapping.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

#define INPUT_NAME "fuzzed"

GStrv
ember_fuzz_list_targets(void)
{
  g_autoptr(GStrvBuilder) targets = g_strv_builder_new();

  for (const EmberFormat *const *format = ember_formats_get_all(); *format != NULL; format++)
    g_strv_builder_add(targets, (*format)->id);
  g_strv_builder_add_many(targets, "samply-symbols", "source-map", "compression", "archive",
                          "formula", "svg", "name-attributes", "elf", "jit-code", "kallsyms",
                          "line-table", "ember-columns", NULL);
  return g_strv_builder_end(targets);
}

static const char *
detect(GBytes *bytes, gboolean *is_plain)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(EmberStream) stream = ember_stream_new(input, NULL);
  const EmberFormat *format = ember_formats_detect(stream, NULL);

  *is_plain = ember_stream_is_plain(stream);
  return format != NULL ? format->id : NULL;
}

static gboolean
is_archive(GBytes *bytes)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(EmberStream) stream = ember_stream_new(input, NULL);

  return ember_archive_sniff(stream);
}

const char *
ember_fuzz_detect(GBytes *bytes)
{
  gboolean is_plain;

  return detect(bytes, &is_plain);
}

static void
load(GBytes *bytes, guint32 choice)
{
  static const EmberKeep keeps[] = { EMBER_KEEP_ALL, EMBER_KEEP_ALL, EMBER_KEEP_POSITIONS, 0 };
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = NULL;
  EmberLoadOptions options = { .keep = keeps[ember_fuzz_choose(&choice, G_N_ELEMENTS(keeps))] };

  options.granularity = ember_fuzz_choose(&choice, 2);
  options.tags = ember_fuzz_choose(&choice, 3);
  options.keep_order = ember_fuzz_choose(&choice, 2) == 0;
  options.split_by = ember_fuzz_choose(&choice, 4) == 0 ? "thread" : NULL;

  profile = ember_load_bytes(INPUT_NAME, bytes, &options, &error);
  if (profile == NULL) {
    g_assert_nonnull(strstr(error->message, INPUT_NAME));
    g_assert_true(g_utf8_validate(error->message, -1, NULL));
    return;
  }
  g_assert_no_error(error);
  for (guint i = 0; i < profile->warnings->len; i++) {
    g_assert_nonnull(strstr(profile->warnings->pdata[i], INPUT_NAME));
    g_assert_true(g_utf8_validate(profile->warnings->pdata[i], -1, NULL));
  }
  ember_fuzz_examine(profile, choice);
}

/* The names lie in a file of their own, beside a profile that has only an address. */
static void
load_samply_symbols(EmberText symbols)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  char json[] = "{'meta': {'preprocessedProfileVersion': 70}, 'libs': [{'breakpadId': 'A1'}],"
                " 'shared': {'stringArray': ['0x10'], 'stackTable': {'frame': [0]},"
                "  'frameTable': {'func': [0], 'lib': [0], 'address': [16]},"
                "  'funcTable': {'name': [0]}}, 'threads': [{'samples': {'stack': [0]}}]}";
  g_autofree char *path =
      ember_test_folder_write(folder, "run.json", g_strdelimit(json, "'", '"'), -1);
  g_autoptr(EmberProfile) profile = NULL;

  g_free(ember_test_folder_write(folder, "run.syms.json", symbols.data, (gssize) symbols.length));
  profile = ember_load((const char *[]){ path, NULL }, &(EmberLoadOptions){ 0 }, NULL, NULL);
  g_assert_nonnull(profile);
  g_assert_cmpint(profile->parts[0].totals[0], ==, 1);
}

/* The map lies beside a real profile, and by @choice the script is there too. The input may also be
 * the end of that script, where its annotations are. */
static void
apply_source_map(EmberText map, guint32 choice)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GBytes) run = ember_test_read("source-maps/esbuild/run.cpuprofile");
  g_autoptr(GBytes) built = ember_test_read("source-maps/esbuild/app.js");
  g_autoptr(GString) script =
      g_string_new_len(g_bytes_get_data(built, NULL), (gssize) g_bytes_get_size(built));
  g_autofree char *path = ember_test_folder_write(
      folder, "run.cpuprofile", g_bytes_get_data(run, NULL), (gssize) g_bytes_get_size(run));
  g_autoptr(EmberProfile) profile = ember_load(
      (const char *[]){ path, NULL }, &(EmberLoadOptions){ .keep = EMBER_KEEP_ALL }, NULL, NULL);
  g_autoptr(EmberProfile) mapped = NULL;

  g_free(ember_test_folder_write(folder, "app.js.map", map.data, (gssize) map.length));
  if (ember_fuzz_choose(&choice, 4) == 0)
    g_string_append_len(script, map.data, (gssize) map.length);
  if (ember_fuzz_choose(&choice, 3) != 0)
    g_free(ember_test_folder_write(folder, "app.js", script->str, (gssize) script->len));
  mapped = ember_profile_apply_source_maps(profile, NULL, &(EmberSymbolOptions){ 0 }, NULL, NULL);
  g_assert_nonnull(mapped);
  g_assert_cmpint(mapped->parts[0].totals[0], ==, profile->parts[0].totals[0]);
  for (guint i = 0; i < mapped->warnings->len; i++)
    g_assert_true(g_utf8_validate(mapped->warnings->pdata[i], -1, NULL));
}

/* Each byte of @text that is a line break ends a stack, and each semicolon a name. */
static EmberProfile *
build_profile(EmberText text)
{
  static const char *const event_names[] = { "Ir", "Dr", "I1mr", "D1mr", "D1mw" };
  static const gint64 costs[] = { 1000, G_MAXINT64 >> 20, 7, 5, 0 };
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  EmberSample sample = { .costs = costs, .n_costs = G_N_ELEMENTS(costs) };
  gsize start = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(event_names); i++)
    ember_builder_add_event(builder, ember_text(event_names[i]), EMBER_UNIT_COUNT);
  sample.part = ember_builder_add_part(builder, EMBER_TEXT(""));
  ember_builder_get_part(builder, sample.part)->name = ember_builder_intern(builder, text);

  for (gsize end = 0; end <= text.length; end++) {
    const EmberText name = { text.data + start, end - start };
    const gboolean ends_stack = end == text.length || text.data[end] == '\n';

    if (ends_stack || text.data[end] == ';') {
      const guint32 function =
          ember_builder_add_function(builder, &(EmberFunctionText){ name, name, name });

      sample.node = ember_builder_add_node(builder, sample.node,
                                           ember_builder_add_location(builder, function));
      start = end + 1;
    }
    if (ends_stack) {
      ember_builder_add_sample(builder, &sample);
      sample.node = EMBER_ROOT;
    }
  }
  return ember_builder_finish(builder, NULL);
}

/* Each line defines a derived event, which may use those of the other lines. */
static void
define_formulas(const char *text)
{
  g_autoptr(EmberProfile) profile = build_profile(EMBER_TEXT("main"));
  g_auto(GStrv) lines = g_strsplit(text, "\n", 32);
  const char *const *definitions = (const char *const *) lines;
  g_autoptr(GPtrArray) metrics = ember_metric_list(profile, definitions);

  for (guint i = 0; i < metrics->len; i++)
    ember_metric_evaluate(metrics->pdata[i], profile->parts[0].totals, profile->n_events);

  for (gsize i = 0; lines[i] != NULL; i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *name =
        ember_metric_check_definition(profile, lines[i], &definitions[i + 1], &error);

    g_assert_true((name == NULL) != (error == NULL));
  }
}

static void
check_attribute_names(GMarkupParseContext *context, const char *element, const char **names,
                      const char **values, gpointer data, GError **error)
{
  g_assert_cmpstr(element, ==, "g");
  for (; *names != NULL; names++)
    g_assert_true(g_ascii_strncasecmp(*names, "on", 2) != 0);
}

/* What is kept must be attributes of one element, and none a handler of events. */
static void
parse_name_attributes(const char *text)
{
  static const GMarkupParser parser = { .start_element = check_attribute_names };
  g_autoptr(EmberNameAttributes) attributes = ember_name_attributes_parse(text, NULL);
  g_autoptr(GList) frames =
      attributes != NULL ? g_hash_table_get_values(attributes->by_name) : NULL;

  for (const GList *at = frames; at != NULL; at = at->next) {
    const EmberFrameAttributes *frame = at->data;
    g_autofree char *element = g_strconcat("<g", frame->markup->str, "/>", NULL);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);

    g_assert_true(g_markup_parse_context_parse(context, element, -1, NULL));
  }
}

void
ember_fuzz_run(const char *target, const guint8 *data, gsize size)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  const EmberText raw = size > 0 ? (EmberText){ (const char *) data, size } : EMBER_TEXT("");
  g_autofree char *text = g_utf8_make_valid(raw.data, (gssize) raw.length);
  /* From the whole input, so that a seed is an ordinary file and its variants go different ways. */
  const guint32 choice = ember_hash_text(raw);
  const char *format;
  gboolean is_plain;

  if (ember_fuzz_symbols(target, raw, choice))
    return;
  if (g_str_equal(target, "formula")) {
    define_formulas(text);
  } else if (g_str_equal(target, "name-attributes")) {
    parse_name_attributes(text);
  } else if (g_str_equal(target, "ember-columns")) {
    ember_fuzz_saved_columns(raw, choice);
  } else if (g_str_equal(target, "samply-symbols")) {
    load_samply_symbols(raw);
  } else if (g_str_equal(target, "source-map")) {
    apply_source_map(raw, choice);
  } else if (g_str_equal(target, "archive")) {
    if (is_archive(bytes))
      load(bytes, choice);
  } else if (g_str_equal(target, "svg")) {
    g_autoptr(EmberProfile) profile = build_profile(raw);

    ember_fuzz_draw(profile, text, choice);
  } else if ((format = detect(bytes, &is_plain)) != NULL &&
             (g_str_equal(target, format) || (g_str_equal(target, "compression") && !is_plain))) {
    load(bytes, choice);
  }
}
