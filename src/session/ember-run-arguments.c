#include "ember-run-arguments.h"

#include <glib/gi18n.h>

static gsize
measure_word(const char *text)
{
  gsize length = 0;

  while (g_ascii_isdigit(*text) ? g_ascii_isdigit(text[length]) : g_ascii_isalpha(text[length]))
    length++;
  return MAX(length, 1);
}

/* The length of what two paths begin with, in whole words and numbers: "run-09" is no more like
 * "run-08" than "run-10" is. */
static gsize
measure_likeness(const char *a, const char *b)
{
  gsize length = 0;

  while (a[length] != '\0') {
    const gsize word = measure_word(a + length);

    if (word != measure_word(b + length) || strncmp(a + length, b + length, word) != 0)
      break;
    length += word;
  }
  return length;
}

static gboolean
check_spill(GStrv base, GStrv files, GError **error)
{
  const char *last_base = base[g_strv_length(base) - 1];
  const char *last_file = files[g_strv_length(files) - 1];
  const gsize folder_length = (gsize) (ember_skip_folders(last_base) - last_base);
  gsize likeness = measure_likeness(last_base, files[0]);

  /* Baselines that are named alike show how much of a name marks it as one of theirs. */
  for (; *base != last_base; base++) {
    const gsize shared = measure_likeness(last_base, *base);

    if (shared > folder_length)
      likeness = MIN(likeness, shared);
  }
  if (likeness <= measure_likeness(last_base, last_file))
    return TRUE;

  g_autofree char *base_name = g_filename_display_name(last_base);
  g_autofree char *name = g_filename_display_name(files[0]);

  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("--base takes one run, so %s would be a candidate, although it is named like the "
                "baseline %s. Put the baseline’s runs before --vs and the candidate’s after it, "
                "as in: base/* --vs new/*"),
              name, base_name);
  return FALSE;
}

gboolean
ember_divide_run_arguments(GStrv *base, GStrv *files, int n_before_vs, GError **error)
{
  const guint n_files = *files != NULL ? g_strv_length(*files) : 0;

  if (n_before_vs < 0)
    return *base == NULL || n_files == 0 || check_spill(*base, *files, error);
  if ((n_before_vs == 0 && *base == NULL) || (guint) n_before_vs >= n_files) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("--vs needs the baseline’s runs before it and the candidate’s after it"));
    return FALSE;
  }

  g_autoptr(GStrvBuilder) runs = g_strv_builder_new();

  if (*base != NULL)
    g_strv_builder_addv(runs, (const char **) *base);
  for (int i = 0; i < n_before_vs; i++) {
    g_strv_builder_add(runs, (*files)[i]);
    g_free((*files)[i]);
  }
  memmove(*files, *files + n_before_vs, (n_files - n_before_vs + 1) * sizeof **files);
  g_strfreev(*base);
  *base = g_strv_builder_end(runs);
  return TRUE;
}
