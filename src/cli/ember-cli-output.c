/* Where a command's result and its messages go. */
#include "ember-cli.h"
#include "ember-escape.h"

#include <gio/gunixoutputstream.h>
#include <stdio.h>
#include <unistd.h>

static void
print_message(const char *prefix, const char *format, va_list arguments)
{
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
  g_autoptr(GString) out = g_string_new("emberscope-cli: ");

  g_string_append(out, prefix);
  for (guint i = 0; lines[i] != NULL; i++) {
    ember_escape_terminal(out, lines[i]);
    g_string_append_c(out, '\n');
  }
  fputs(out->str, stderr);
}

void
ember_cli_warn(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  print_message(_("warning: "), format, arguments);
  va_end(arguments);
}

void
ember_cli_say(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  print_message("", format, arguments);
  va_end(arguments);
}

GOutputStream *
ember_cli_open_output(EmberCli *self, GError **error)
{
  g_assert(self->output == NULL);

  if (self->output_path == NULL) {
    self->output = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  } else {
    g_autoptr(GFile) file = g_file_new_for_path(self->output_path);

    self->output =
        G_OUTPUT_STREAM(g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error));
  }
  return self->output;
}

EmberReport *
ember_cli_open_report(EmberCli *self, GError **error)
{
  const gboolean on_terminal = self->output_path == NULL && isatty(STDOUT_FILENO);

  if (ember_cli_open_output(self, error) != NULL)
    self->report = ember_report_new(self->output, self->format, on_terminal);
  return self->report;
}

gboolean
ember_cli_finish_output(EmberCli *self, GError **error)
{
  if (self->report != NULL && !ember_report_finish(self->report, error))
    return FALSE;
  return self->output == NULL || g_output_stream_close(self->output, NULL, error);
}

void
ember_cli_abandon_output(EmberCli *self)
{
  g_clear_pointer(&self->report, ember_report_free);
  if (self->output != NULL) {
    g_autoptr(GCancellable) cancelled = g_cancellable_new();

    g_cancellable_cancel(cancelled);
    g_output_stream_close(self->output, cancelled, NULL);
    g_clear_object(&self->output);
  }
}
