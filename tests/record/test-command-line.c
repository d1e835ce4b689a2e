#include "ember-command-line.h"

static void
assert_line(const char *line, const char *words, const char *program)
{
  g_auto(GStrv) command = ember_command_line_parse(line, NULL);
  g_autofree char *joined = g_strjoinv("¦", command);
  g_autofree char *found = ember_command_line_get_program((const char *const *) command);

  g_assert_cmpstr(joined, ==, words);
  g_assert_cmpstr(found, ==, program);
}

static void
test_plain_words(void)
{
  assert_line("./a --n=1 'b | $c' \"d;*\" e\\&f", "./a¦--n=1¦b | $c¦d;*¦e&f", "./a");
  assert_line("env N=1 node a.js", "env¦N=1¦node¦a.js", "node");
}

static void
test_shell(void)
{
  assert_line("a | b", "/bin/sh¦-c¦a | b", "a");
  assert_line("a \"$HOME\"", "/bin/sh¦-c¦a \"$HOME\"", "a");
  assert_line("a \"it's\" >b", "/bin/sh¦-c¦a \"it's\" >b", "a");
  assert_line("cd 'a b' && node c", "/bin/sh¦-c¦cd 'a b' && node c", "node");
  assert_line("N=1 python3 a.py", "/bin/sh¦-c¦N=1 python3 a.py", "python3");
}

static void
test_unreadable(void)
{
  static const char *const lines[] = { "", "  ", "a 'b" };

  for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(ember_command_line_parse(lines[i], &error));
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_USAGE);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/command-line/plain-words", test_plain_words);
  g_test_add_func("/command-line/shell", test_shell);
  g_test_add_func("/command-line/unreadable", test_unreadable);
  return g_test_run();
}
