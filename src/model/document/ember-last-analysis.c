#include "ember-last-analysis.h"

#include "ember-saved-record.h"

#include <glib/gi18n.h>

/* A name, whether it is of the baseline, and the paths. */
#define RUNS_TYPE "a(sbaay)"

static void
add_run(GVariantBuilder *runs, const char *name, gboolean is_base, const char *const *paths)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) absolute = NULL;

  for (; *paths != NULL; paths++) {
    g_autofree char *path = g_canonicalize_filename(*paths, NULL);

    g_strv_builder_add(builder, path);
  }
  absolute = g_strv_builder_end(builder);
  g_variant_builder_add(runs, "(sb^aay)", name, is_base, absolute);
}

/* A run out of a .ember file has no path of its own. */
static gboolean
can_read_again(EmberDocument *document)
{
  const EmberAnalysis *analysis = ember_document_get_analysis(document);

  for (guint i = 0; i < analysis->runs->len; i++) {
    if (ember_analysis_get_run(analysis, i)->saved != NULL)
      return FALSE;
  }
  return ember_document_can_reload(document);
}

GVariant *
ember_last_analysis_new(EmberDocument *document, const char *saved_path, GVariant *window)
{
  const EmberAnalysis *analysis = ember_document_get_analysis(document);
  g_autofree char *title = saved_path != NULL ? g_filename_display_basename(saved_path)
                                              : g_strdup(ember_document_get_title(document));
  GVariantBuilder runs;
  GVariantDict last;

  g_variant_dict_init(&last, NULL);
  if (saved_path == NULL && !can_read_again(document))
    return g_variant_dict_end(&last);
  g_variant_builder_init(&runs, G_VARIANT_TYPE(RUNS_TYPE));
  if (saved_path != NULL)
    add_run(&runs, title, FALSE, (const char *const[]){ saved_path, NULL });
  for (guint i = 0; saved_path == NULL && i < analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(analysis, i);

    add_run(&runs, run->name, run->side == EMBER_SIDE_BASE, (const char *const *) run->paths);
  }
  g_variant_dict_insert(&last, "title", "s", title);
  g_variant_dict_insert(&last, "runs", RUNS_TYPE, &runs);
  g_variant_dict_insert_value(&last, "analysis", ember_analysis_to_variant(analysis));
  g_variant_dict_insert(&last, "source-maps", "^aay", analysis->source_maps);
  if (analysis->executable != NULL)
    g_variant_dict_insert(&last, "executable", "^ay", analysis->executable);
  g_variant_dict_insert_value(&last, "window", window);
  return g_variant_dict_end(&last);
}

/* Returns FALSE if there is no run, or one lacks its first file. */
static gboolean
read_runs(GVariant *last, EmberAnalysis *analysis)
{
  g_autoptr(GVariant) runs = g_variant_lookup_value(last, "runs", G_VARIANT_TYPE(RUNS_TYPE));

  for (gsize i = 0; runs != NULL && i < g_variant_n_children(runs); i++) {
    g_autofree const char **paths = NULL;

    g_variant_get_child(runs, i, "(&sb^a&ay)", NULL, NULL, &paths);
    if (paths[0] == NULL || !g_file_test(paths[0], G_FILE_TEST_EXISTS))
      return FALSE;
    ember_analysis_add_run(analysis, paths, EMBER_SIDE_CANDIDATE);
  }
  /* Adding a run may rename and move others. */
  for (guint i = 0; i < analysis->runs->len; i++) {
    EmberRun *run = ember_analysis_get_run(analysis, i);
    const char *name;
    gboolean is_base;

    g_variant_get_child(runs, i, "(&sb@aay)", &name, &is_base, NULL);
    ember_analysis_set_text(&run->name, name);
    run->side = is_base ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE;
  }
  return analysis->runs->len > 0;
}

const char *
ember_last_analysis_get_title(GVariant *last)
{
  g_autoptr(EmberAnalysis) analysis = ember_analysis_new();
  const char *title;

  return g_variant_lookup(last, "title", "&s", &title) && read_runs(last, analysis) ? title : NULL;
}

gboolean
ember_last_analysis_open(GVariant *last, EmberDocument *document, GError **error)
{
  g_autoptr(EmberAnalysis) analysis = ember_analysis_new();
  g_auto(GStrv) source_maps = NULL;
  g_autoptr(GVariant) record = g_variant_lookup_value(last, "analysis", G_VARIANT_TYPE_VARDICT);
  g_autoptr(GVariant) window = g_variant_lookup_value(last, "window", G_VARIANT_TYPE_VARDICT);

  if (record == NULL || window == NULL || !read_runs(last, analysis)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("The files of the last analysis are gone"));
    return FALSE;
  }
  if (!ember_analysis_read_variant(analysis, record, error))
    return FALSE;
  ember_analysis_take(analysis, ember_document_get_analysis(document), EMBER_ASPECT_SEARCH);
  g_variant_lookup(last, "executable", "^ay", &analysis->executable);
  if (g_variant_lookup(last, "source-maps", "^aay", &source_maps)) {
    g_strfreev(analysis->source_maps);
    analysis->source_maps = g_steal_pointer(&source_maps);
  }
  ember_document_carry_on(document, analysis, window);
  return TRUE;
}
