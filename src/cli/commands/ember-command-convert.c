/* convert: writes profiles, merged into one, in another format. */
#include "ember-cli.h"
#include "ember-escape.h"
#include "ember-export.h"
#include "ember-writers.h"

static const EmberWriter *writer;
static gboolean full_command;

static gboolean
parse_target(const char *option, const char *value, gpointer data, GError **error)
{
  const EmberWriter *const *writers = ember_writers_get_all();
  g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  guint index;

  for (guint i = 0; writers[i] != NULL; i++)
    g_ptr_array_add(ids, (gpointer) writers[i]->id);
  if (!ember_cli_parse_choice(option, value, (const char *const *) ids->pdata, &index, error))
    return FALSE;
  writer = writers[index];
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
  if (writer == NULL)
    writer = find_by_extension(cli->output_path);
  if (writer == NULL) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("Name the format to write with --to"));
    return FALSE;
  }
  if (writer->gzipped && ember_cli_writes_to_terminal(cli)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The %s format is binary. Name a file with -o, or redirect the output."),
                writer->id);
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
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshot) snapshot = NULL;
  g_autoptr(EmberProfile) profile = NULL;

  if (!settle_target(cli, error))
    return FALSE;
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
    N_("Write folded, callgrind, pprof or speedscope"), N_("FORMAT") },
  { "full-command", 0, 0, G_OPTION_ARG_NONE, &full_command,
    N_("Keep the recorded command’s arguments, and the profile’s notes"), NULL },
  G_OPTION_ENTRY_NULL,
};

const EmberCommand ember_command_convert = {
  .name = "convert",
  .summary = N_("Merge profiles and write them in another format"),
  .examples = N_("What the format cannot hold is noted on standard error.\n"
                 "\n"
                 "Examples:\n"
                 "  emberscope-cli convert perf.data --to callgrind -o perf.callgrind\n"
                 "  emberscope-cli convert app.cpuprofile --to folded | flamegraph.pl > app.svg\n"
                 "  emberscope-cli convert node-1/ node-2/ --to pprof -o rack-1.pb.gz\n"),
  .options = options,
  .flags = EMBER_COMMAND_KEEPS_NAMES,
  .run = run,
};
