#include "ember-command-line.h"

#include <glib/gi18n.h>

#define SHELL "/bin/sh"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* As in "NAME=value". */
static gboolean
is_assignment(const char *word)
{
  const gsize length = strspn(word, NAME_CHARACTERS);

  return length > 0 && word[length] == '=';
}

static gboolean
needs_shell(const char *line)
{
  char quote = '\0';

  for (const char *at = line; *at != '\0'; at++) {
    if (*at == '\\' && quote != '\'' && at[1] != '\0')
      at++;
    else if (quote == '\0' && (*at == '\'' || *at == '"'))
      quote = *at;
    else if (*at == quote)
      quote = '\0';
    else if (quote != '\'' && strchr(quote == '"' ? "$`" : "$`|&;<>()*?[~\n", *at) != NULL)
      return TRUE;
  }
  return is_assignment(line + strspn(line, " \t"));
}

GStrv
ember_command_line_parse(const char *line, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_auto(GStrv) words = NULL;

  g_return_val_if_fail(line != NULL, NULL);

  if (!g_shell_parse_argv(line, NULL, &words, &cause)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("The command cannot be read: %s"),
                cause->message);
    return NULL;
  }
  if (needs_shell(line))
    return g_strdupv((GStrv) (const char *[]){ SHELL, "-c", line, NULL });
  return g_steal_pointer(&words);
}

char *
ember_command_line_get_program(const char *const *command)
{
  g_auto(GStrv) words = NULL;

  if (g_strv_length((GStrv) command) == 3 && g_str_equal(command[0], SHELL) &&
      g_str_equal(command[1], "-c") && g_shell_parse_argv(command[2], NULL, &words, NULL))
    command = (const char *const *) words;
  if (g_strv_length((GStrv) command) > 3 && g_str_equal(command[0], "cd") &&
      g_str_equal(command[2], "&&"))
    command += 3;
  while (command[1] != NULL && (is_assignment(command[0]) || g_str_equal(command[0], "env")))
    command++;
  return g_strdup(command[0]);
}

gboolean
ember_command_line_check(const char *const *command, const char *folder, GError **error)
{
  const gboolean is_path = strchr(command[0], '/') != NULL;
  g_autofree char *path =
      is_path ? g_canonicalize_filename(command[0], folder) : g_find_program_in_path(command[0]);
  g_autofree char *name = g_filename_display_name(command[0]);

  if (folder != NULL && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("The folder %s does not exist."), folder);
    return FALSE;
  }
  if (path == NULL || !g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("The program “%s” was not found."), name);
    return FALSE;
  }
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” is not an executable program."),
                name);
    return FALSE;
  }
  return TRUE;
}

char *
ember_command_line_format(const char *const *command)
{
  GString *line;

  if (g_strv_length((GStrv) command) == 3 && g_str_equal(command[0], SHELL) &&
      g_str_equal(command[1], "-c"))
    return g_strdup(command[2]);
  line = g_string_new(NULL);
  for (const char *const *word = command; *word != NULL; word++) {
    const gboolean is_plain = **word != '\0' && strpbrk(*word, " \t\n'\"\\#$`|&;<>()*?[~") == NULL;
    g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);

    g_string_append_printf(line, "%s%s", word > command ? " " : "", quoted);
  }
  return g_string_free(line, FALSE);
}
