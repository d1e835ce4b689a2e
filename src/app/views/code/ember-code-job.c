#include "ember-code-job.h"

#include "ember-annotation-sides.h"
#include "ember-settings.h"
#include "ember-source-paths.h"

#include <glib/gi18n.h>

EmberSymbolOptions
ember_code_get_search_options(void)
{
  GSettings *settings = ember_settings_get();

  return (EmberSymbolOptions){
    .folders = (const char *const *) g_settings_get_strv(settings, EMBER_KEY_SOURCE_FOLDERS),
    .maps = (const char *const *) g_settings_get_strv(settings, EMBER_KEY_PATH_MAPS),
    .symbol_paths = (const char *const *) g_settings_get_strv(settings, EMBER_KEY_SYMBOL_PATHS),
    .use_debuginfod = g_settings_get_boolean(settings, EMBER_KEY_USE_DEBUGINFOD),
  };
}

EmberCodeRequest *
ember_code_request_new(EmberDocument *document, EmberObjdump *objdump, GSettings *options)
{
  EmberCodeRequest *self = g_new0(EmberCodeRequest, 1);

  self->snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document));
  self->function = ember_selection_get_function(ember_document_get_selection(document));
  self->objdump = ember_objdump_ref(objdump);
  self->search = ember_code_get_search_options();
  self->syntax =
      g_settings_get_boolean(options, "intel-syntax") ? EMBER_SYNTAX_INTEL : EMBER_SYNTAX_ATT;
  self->with_bytes = g_settings_get_boolean(options, "show-instruction-bytes");
  return self;
}

void
ember_code_request_free(gpointer request)
{
  EmberCodeRequest *self = request;

  ember_snapshot_set_unref(self->snapshots);
  ember_objdump_unref(self->objdump);
  ember_symbol_options_clear(&self->search);
  g_free(self);
}

void
ember_code_result_free(gpointer result)
{
  EmberCodeResult *self = result;

  g_clear_pointer(&self->listing, ember_listing_free);
  g_free(self->notice);
  g_free(self);
}

static EmberFileFinder *
create_finder(const EmberCodeRequest *request, const EmberSnapshot *snapshot)
{
  return ember_code_finder_new(snapshot->query, &request->search);
}

static const EmberFunctionInfo *
get_function(const EmberCodeRequest *request)
{
  return &request->snapshots->snapshot->profile->functions[request->function];
}

static void
set_scale(EmberListing *listing, const EmberCodeRequest *request)
{
  const EmberComparison *comparison = request->snapshots->comparison;

  if (comparison == NULL)
    return;
  listing->factor = comparison->sides[EMBER_SIDE_CANDIDATE].sum_factor;
  listing->n_operations = comparison->n_operations;
  listing->calls_factor = ember_comparison_get_candidate_mean(comparison, EMBER_MEASURE_CALLS, 1);
}

static gboolean
has_file(const EmberAnnotation *annotation, const char *path)
{
  for (guint32 i = 0; i < annotation->n_files; i++) {
    if (annotation->files[i].path == path)
      return TRUE;
  }
  return FALSE;
}

/* The function's own file, unless only others have lines. */
static const char *
choose_file(const EmberCodeRequest *request, const EmberAnnotation *annotation)
{
  if (has_file(annotation, request->file))
    return request->file;
  for (guint32 i = 0; i < annotation->n_files; i++) {
    const EmberAnnotatedFile *file = &annotation->files[i];

    if (annotation->entries[file->first_entry + file->n_entries - 1].position.line != 0)
      return file->path;
  }
  return get_function(request)->file;
}

/* With @as_recorded, calls stay on the lines that the profile gives them, if it gives any. */
static EmberAnnotation *
annotate(const EmberCodeRequest *request, const EmberSnapshot *snapshot, gboolean as_recorded,
         GCancellable *cancellable, GError **problem)
{
  g_autoptr(EmberFileFinder) finder = create_finder(request, snapshot);
  g_autoptr(EmberAnnotation) recorded =
      as_recorded ? ember_annotation_new(snapshot, request->function, EMBER_DETAIL_LINE) : NULL;

  if (recorded != NULL && recorded->has_late_calls)
    return g_steal_pointer(&recorded);
  return ember_annotate_lines(snapshot, request->function, finder, cancellable, problem);
}

/* Sets @base to NULL without a comparison. */
static EmberAnnotation *
annotate_sides(const EmberCodeRequest *request, EmberAnnotation **base, GCancellable *cancellable,
               GError **problem)
{
  const EmberComparison *comparison = request->snapshots->comparison;
  EmberAnnotation *sides[2];

  *base = NULL;
  if (comparison == NULL)
    return annotate(request, request->snapshots->snapshot, FALSE, cancellable, problem);

  g_autoptr(EmberFileFinder) base_finder =
      create_finder(request, comparison->sides[EMBER_SIDE_BASE].sum);
  g_autoptr(EmberFileFinder) finder = create_finder(request, request->snapshots->snapshot);

  ember_annotate_sides(comparison, request->function, (EmberFileFinder *[]){ base_finder, finder },
                       sides, cancellable, problem);
  *base = sides[EMBER_SIDE_BASE];
  return sides[EMBER_SIDE_CANDIDATE];
}

static void
add_base(const EmberCodeRequest *request, const EmberAnnotation *base, EmberCodeResult *result)
{
  const EmberSide *side = &request->snapshots->comparison->sides[EMBER_SIDE_BASE];
  g_autoptr(EmberFileFinder) finder = create_finder(request, side->sum);
  const EmberListing *listing = result->listing;
  const char *file =
      ember_source_match_base(listing->annotation, listing->file, listing->source, base, finder);

  if (file != NULL)
    ember_listing_add_base(result->listing, base, file, request->snapshots->comparison);
  else if (result->notice == NULL && base->n_entries > 0)
    result->notice =
        g_strdup(_("This file is not the same in the baseline, so its lines are not compared."));
}

gpointer
ember_code_read_source(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  const EmberSnapshotSet *snapshots = request->snapshots;
  g_autoptr(EmberFileFinder) finder = create_finder(request, snapshots->snapshot);
  g_autoptr(EmberAnnotation) base = NULL;
  g_autoptr(GError) lines_problem = NULL;
  g_autoptr(EmberAnnotation) annotation =
      annotate_sides(request, &base, cancellable, &lines_problem);
  const gboolean has_lines = ember_annotation_has_detail(annotation);
  const char *file = choose_file(request, annotation);
  g_autoptr(GError) problem = NULL;
  EmberSourceFile *source = ember_source_file_load(finder, file, &problem);
  EmberCodeResult *result = g_new0(EmberCodeResult, 1);

  if (source == NULL && !has_lines && get_function(request)->line == 0)
    return result;
  if (source == NULL) {
    result->notice = g_strdup(problem->message);
    result->missing = file;
  } else if (lines_problem != NULL) {
    result->notice = g_strdup(lines_problem->message);
    result->missing = lines_problem->domain == G_IO_ERROR ? get_function(request)->object : NULL;
  } else if (source->newer) {
    result->notice =
        g_strdup(_("This file is newer than the profile, so its lines may have moved."));
    result->missing = file;
  } else if (!has_lines) {
    result->notice = g_strdup(_("The profile has no costs by line for this function."));
  }
  result->listing = ember_listing_new_for_source(annotation, file, source);
  set_scale(result->listing, request);

  if (snapshots->second != NULL) {
    g_autoptr(EmberAnnotation) second =
        annotate(request, snapshots->second, annotation->has_late_calls, cancellable, NULL);

    ember_listing_add_second(result->listing, second);
  }
  if (base != NULL)
    add_base(request, base, result);
  return result;
}

static EmberListing *
lay_out_code(const EmberCodeRequest *request, const EmberDisassembly *disassembly,
             const EmberFileFinder *finder)
{
  EmberListing *listing = ember_listing_new_for_code(disassembly, finder, request->with_bytes);

  set_scale(listing, request);
  if (request->snapshots->second != NULL) {
    g_autoptr(EmberAnnotation) second =
        ember_disassembly_annotate(disassembly, request->snapshots->second);

    ember_listing_add_second(listing, second);
  }
  return listing;
}

gpointer
ember_code_list_addresses(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(
      request->snapshots->snapshot, request->function, EMBER_DETAIL_INSTRUCTION);
  g_autoptr(EmberDisassembly) disassembly = ember_disassembly_new_bare(annotation);
  EmberCodeResult *result = g_new0(EmberCodeResult, 1);

  if (ember_annotation_has_detail(annotation))
    result->listing = lay_out_code(request, disassembly, NULL);
  return result;
}

gpointer
ember_code_disassemble(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  g_autoptr(EmberFileFinder) finder = create_finder(request, request->snapshots->snapshot);
  g_autoptr(GError) problem = NULL;
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(
      request->snapshots->snapshot, request->function, EMBER_DETAIL_INSTRUCTION);
  g_autoptr(EmberDisassembly) disassembly = NULL;
  EmberCodeResult *result = g_new0(EmberCodeResult, 1);

  if (!ember_annotation_has_detail(annotation))
    return result;
  disassembly = ember_disassembly_new_or_bare(annotation, finder, request->objdump, request->syntax,
                                              cancellable, &problem);
  if (problem != NULL) {
    result->notice = g_strdup(problem->message);
    result->missing = problem->domain == G_IO_ERROR ? get_function(request)->object : NULL;
  }
  result->listing = lay_out_code(request, disassembly, finder);
  return result;
}
