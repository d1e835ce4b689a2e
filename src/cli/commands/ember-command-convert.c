/* convert: writes profiles, merged into one, in another format, or saves them as a .ember file. */
#include "ember-cli.h"
#include "ember-decimal.h"
#include "ember-escape.h"
#include "ember-export.h"
#include "ember-writers.h"

static const EmberWriter *writer;
static gboolean saves_analysis; /* in place of a writer */
static gboolean full_command;
static gboolean with_code;
static guint64 max_size;

static gboolean
parse_target(const char *option, const char *value, gpointer data, GError **error)
{
  const EmberWriter *const *writers = ember_writers_get_all();
  g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  guint index;

  for (guint i = 0; writers[i] != NULL; i++)
    g_ptr_array_add(ids, (gpointer) writers[i]->id);
  g_ptr_array_add(ids, (gpointer) EMBER_SAVED_FORMAT_ID);
  if (!ember_cli_parse_choice(option, value, (const char *const *) ids->pdata, &index, error))
    return FALSE;
  writer = writers[index];
  saves_analysis = writer == NULL;
  return TRUE;
}

static gboolean
parse_size(const char *option, const char *value, gpointer data, GError **error)
{
  static const char prefixes[] = "kMG";
  char *unit;
  double size = g_ascii_strtod(value, &unit);

  for (gsize i = 0; i < strlen(prefixes); i++) {
    if (g_ascii_toupper(*unit) == g_ascii_toupper(prefixes[i])) {
      size *= (double) ember_power_of_ten(3 * (i + 1));
      unit++;
      break;
    }
  }
  if (!(size >= 1 && size < 1e18) || (*unit != '\0' && !g_str_equal(unit, "B"))) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s takes a size such as 500k, 20M or 1G, not “%s”"), option, value);
    return FALSE;
  }
  max_size = (guint64) size;
  return TRUE;
}

static const EmberWriter *
find_by_extension(const char *path)
{
  for (const EmberWriter *const *at = ember_writers_get_all(); path != NULL && *at != NULL; at++) {
    if (g_str_has_suffix(path, (*at)->extension))
      return *at;
  }
  return NULL;
}

static gboolean
settle_target(const EmberCli *cli, GError **error)
{
  if (writer == NULL && !saves_analysis) {
    writer = find_by_extension(cli->output_path);
    saves_analysis =
        cli->output_path != NULL && g_str_has_suffix(cli->output_path, EMBER_SAVED_SUFFIX);
  }
  if (writer == NULL && !saves_analysis) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("Name the format to write with --to"));
    return FALSE;
  }
  if (!saves_analysis && (with_code || max_size != 0 || ember_analysis_compares(cli->analysis))) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                        _("Only a .ember file can take --with-code, --max-size or a baseline"));
    return FALSE;
  }
  if ((saves_analysis || writer->gzipped) && ember_cli_writes_to_terminal(cli)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The %s format is binary. Name a file with -o, or redirect the output."),
                saves_analysis ? EMBER_SAVED_FORMAT_ID : writer->id);
    return FALSE;
  }
  return TRUE;
}

static void
print_notes(const EmberDataExport *export)
{
  g_auto(GStrv) notes = ember_data_export_list_notes(export);

  for (GStrv note = notes; *note != NULL; note++)
    ember_cli_say(_("note: %s"), *note);
}

/* A file keeps the control characters of its names. A terminal would obey them. */
static gboolean
write_profile(const EmberCli *cli, const EmberDataExport *export, const EmberProfile *profile,
              GError **error)
{
  if (!ember_cli_writes_to_terminal(cli))
    return ember_data_export_save(export, profile, cli->output_path, NULL, error);

  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();

  if (!ember_writer_write(writer, profile, memory, NULL, error) ||
      !g_output_stream_write_all(memory, "", 1, NULL, NULL, error))
    return FALSE;

  GString *text = g_string_new(NULL);

  ember_escape_terminal_lines(text,
                              g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(memory)));

  g_autoptr(GBytes) visible = g_string_free_to_bytes(text);

  return ember_save_bytes(cli->output_path, visible, NULL, error);
}

static gboolean
save_analysis(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSaving) saving = ember_cli_take_saving(cli, error);
  g_auto(GStrv) remarks = NULL;

  if (saving == NULL)
    return FALSE;
  saving->code = with_code ? EMBER_SAVE_MORE_CODE : EMBER_SAVE_NO_CODE;
  saving->full_command = full_command;
  saving->max_size = max_size;
  if (!ember_saving_save(saving, cli->output_path, &remarks, NULL, error))
    return FALSE;
  for (GStrv remark = remarks; *remark != NULL; remark++)
    ember_cli_say(_("note: %s"), *remark);
  if (!with_code && ember_inputs_hold_code(saving->inputs))
    ember_cli_say(_("note: %s"),
                  _("The code that came with the profile was left out. --with-code keeps it."));
  return TRUE;
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshot) snapshot = NULL;
  g_autoptr(EmberProfile) profile = NULL;

  if (!settle_target(cli, error))
    return FALSE;
  if (saves_analysis)
    return save_analysis(cli, error);
  cli->load.keep |= ember_writer_get_keep(writer);
  snapshot = ember_cli_take_snapshot(cli, error);
  if (snapshot == NULL)
    return FALSE;

  const EmberDataExport export = { snapshot, writer, full_command, cli->analysis->symbols };

  profile = ember_data_export_make_profile(&export, NULL, error);
  if (profile == NULL || !write_profile(cli, &export, profile, error))
    return FALSE;
  print_notes(&export);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_CALLBACK, parse_target,
    N_("Write ember, folded, callgrind, pprof or speedscope"), N_("FORMAT") },
  { "full-command", 0, 0, G_OPTION_ARG_NONE, &full_command,
    N_("Keep the recorded command’s arguments, and the profile’s notes"), NULL },
  { "with-code", 0, 0, G_OPTION_ARG_NONE, &with_code,
    N_(".ember: add the source and machine code of the functions that matter"), NULL },
  { "max-size", 0, 0, G_OPTION_ARG_CALLBACK, parse_size,
    N_(".ember: make times coarse, or drop them, to stay within SIZE, such as 20M"), N_("SIZE") },
  G_OPTION_ENTRY_NULL,
};

const EmberCommand ember_command_convert = {
  .name = "convert",
  .summary = N_("Merge profiles and write them in another format"),
  .examples = N_("What the format cannot hold is noted on standard error.\n"
                 "\n"
                 "Examples:\n"
                 "  emberscope-cli convert perf.data --with-code -o slow-start.ember\n"
                 "  emberscope-cli convert perf.data --to callgrind -o perf.callgrind\n"
                 "  emberscope-cli convert app.cpuprofile --to folded | flamegraph.pl > app.svg\n"
                 "  emberscope-cli convert node-1/ node-2/ --to pprof -o rack-1.pb.gz\n"),
  .options = options,
  .flags = EMBER_COMMAND_KEEPS_NAMES | EMBER_COMMAND_COMPARES,
  .run = run,
};
