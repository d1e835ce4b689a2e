/* Where a command's result and its messages go. */
#include "ember-cli.h"
#include "ember-escape.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

static void
print_message(const char *prefix, void (*escape)(GString *out, const char *text),
              const char *format, va_list arguments)
{
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  g_autoptr(GString) out = g_string_new("emberscope-cli: ");

  g_string_append(out, prefix);
  escape(out, message);
  g_string_append_c(out, '\n');
  fputs(out->str, stderr);
}

void
ember_cli_warn(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  print_message(_("warning: "), ember_escape_terminal, format, arguments);
  va_end(arguments);
}

void
ember_cli_say(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  print_message("", ember_escape_terminal, format, arguments);
  va_end(arguments);
}

void
ember_cli_say_lines(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  print_message("", ember_escape_terminal_lines, format, arguments);
  va_end(arguments);
}

gboolean
ember_cli_writes_to_terminal(const EmberCli *self)
{
  GStatBuf status;
  gboolean is_terminal;
  int descriptor;

  if (self->output_path == NULL)
    return isatty(STDOUT_FILENO);
  /* Opening a pipe for a moment would end its reader. */
  if (g_stat(self->output_path, &status) != 0 || !S_ISCHR(status.st_mode))
    return FALSE;
  descriptor = open(self->output_path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
  is_terminal = descriptor >= 0 && isatty(descriptor);
  if (descriptor >= 0)
    close(descriptor);
  return is_terminal;
}

EmberReport *
ember_cli_open_report(EmberCli *self, GError **error)
{
  g_assert(self->save == NULL);

  self->save = ember_save_begin(self->output_path, error);
  if (self->save == NULL)
    return NULL;
  self->report = ember_report_new(ember_save_get_stream(self->save), self->format,
                                  ember_cli_writes_to_terminal(self));
  if (self->short_names)
    ember_report_shorten_names(self->report);
  return self->report;
}

gboolean
ember_cli_finish_output(EmberCli *self, GError **error)
{
  if (self->report == NULL)
    return TRUE;
  if (self->inputs != NULL)
    ember_report_add_warnings(self->report, self->inputs->profile);
  if (!ember_report_finish(self->report, error)) {
    ember_save_explain(self->save, error);
    return FALSE;
  }
  return ember_save_commit(self->save, NULL, error);
}
