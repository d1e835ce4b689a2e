/* Where a command's result and its messages go. */
#include "ember-cli.h"
#include "ember-escape.h"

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
  g_assert(self->save == NULL);

  self->save = ember_save_begin(self->output_path, error);
  return self->save != NULL ? ember_save_get_stream(self->save) : NULL;
}

EmberReport *
ember_cli_open_report(EmberCli *self, GError **error)
{
  const gboolean on_terminal = self->output_path == NULL && isatty(STDOUT_FILENO);
  GOutputStream *output = ember_cli_open_output(self, error);

  if (output == NULL)
    return NULL;
  self->report = ember_report_new(output, self->format, on_terminal);
  if (self->short_names)
    ember_report_shorten_names(self->report);
  return self->report;
}

gboolean
ember_cli_finish_output(EmberCli *self, GError **error)
{
  if (self->report != NULL && !ember_report_finish(self->report, error)) {
    ember_save_explain(self->save, error);
    return FALSE;
  }
  return self->save == NULL || ember_save_commit(self->save, NULL, error);
}
