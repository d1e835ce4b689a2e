#include "ember-code-job.h"

#include "ember-settings.h"

#include <glib/gi18n.h>

EmberCodeRequest *
ember_code_request_new(EmberDocument *document, EmberObjdump *objdump)
{
  GSettings *settings = ember_settings_get();
  EmberCodeRequest *self = g_new0(EmberCodeRequest, 1);

  self->figures = ember_figures_ref(ember_document_get_figures(document));
  self->function = ember_document_get_selected_function(document);
  self->objdump = ember_objdump_ref(objdump);
  self->folders = g_settings_get_strv(settings, "source-folders");
  self->maps = g_settings_get_strv(settings, "path-maps");
  self->syntax =
      g_settings_get_boolean(settings, "intel-syntax") ? EMBER_SYNTAX_INTEL : EMBER_SYNTAX_ATT;
  self->with_bytes = g_settings_get_boolean(settings, "show-instruction-bytes");
  return self;
}

void
ember_code_request_free(gpointer request)
{
  EmberCodeRequest *self = request;

  ember_figures_unref(self->figures);
  ember_objdump_unref(self->objdump);
  g_strfreev(self->folders);
  g_strfreev(self->maps);
  g_free(self);
}

void
ember_code_result_free(gpointer result)
{
  EmberCodeResult *self = result;

  g_clear_pointer(&self->sheet, ember_sheet_free);
  g_free(self->notice);
  g_free(self);
}

static EmberFileFinder *
create_finder(const EmberCodeRequest *request, const EmberSnapshot *snapshot)
{
  return ember_file_finder_new(snapshot->query, (const char *const *) request->folders,
                               (const char *const *) request->maps);
}

static const EmberFunctionInfo *
get_function(const EmberCodeRequest *request)
{
  return &request->figures->snapshot->profile->functions[request->function];
}

static double
get_factor(const EmberCodeRequest *request)
{
  const EmberComparison *comparison = request->figures->comparison;

  return comparison != NULL ? comparison->sides[EMBER_SIDE_CANDIDATE].sum_factor : 1;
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
    const EmberSiteFile *file = &annotation->files[i];

    if (annotation->sites[file->first_site + file->n_sites - 1].place.line != 0)
      return file->path;
  }
  return get_function(request)->file;
}

/* With @as_recorded, calls stay on the lines that the profile gives them, if it gives any. */
static EmberAnnotation *
annotate(const EmberCodeRequest *request, const EmberSnapshot *snapshot, gboolean as_recorded,
         GCancellable *cancellable)
{
  g_autoptr(EmberFileFinder) finder = create_finder(request, snapshot);
  g_autoptr(EmberAnnotation) recorded =
      as_recorded ? ember_annotation_new(snapshot, request->function, EMBER_BY_LINE) : NULL;

  if (recorded != NULL && recorded->has_late_calls)
    return g_steal_pointer(&recorded);
  return ember_annotate_lines(snapshot, request->function, finder, request->objdump, cancellable);
}

/* @base is NULL without a comparison. A rebuild leaves it without the binary that places its calls,
 * and then moving only the candidate's would show changes where there are none. */
static EmberAnnotation *
annotate_sides(const EmberCodeRequest *request, EmberAnnotation **base, GCancellable *cancellable)
{
  const EmberComparison *comparison = request->figures->comparison;
  const EmberSnapshot *base_sum =
      comparison != NULL ? comparison->sides[EMBER_SIDE_BASE].sum : NULL;
  EmberAnnotation *candidate;

  *base = base_sum != NULL ? annotate(request, base_sum, FALSE, cancellable) : NULL;
  candidate = annotate(request, request->figures->snapshot,
                       *base != NULL && (*base)->has_late_calls, cancellable);
  if (*base != NULL && candidate->has_late_calls && !(*base)->has_late_calls) {
    ember_annotation_unref(*base);
    *base = annotate(request, base_sum, TRUE, cancellable);
  }
  return candidate;
}

static void
add_base(const EmberCodeRequest *request, const EmberAnnotation *base, EmberCodeResult *result)
{
  const EmberSide *side = &request->figures->comparison->sides[EMBER_SIDE_BASE];
  g_autoptr(EmberFileFinder) finder = create_finder(request, side->sum);
  const EmberSheet *sheet = result->sheet;
  const char *file =
      ember_source_match_base(sheet->annotation, sheet->file, sheet->source, base, finder);

  if (file != NULL)
    ember_sheet_add_base(result->sheet, base, file, side->sum_factor);
  else if (result->notice == NULL && base->n_sites > 0)
    result->notice =
        g_strdup(_("This file is not the same in the baseline, so its lines are not compared."));
}

gpointer
ember_code_read_source(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  const EmberFigures *figures = request->figures;
  g_autoptr(EmberFileFinder) finder = create_finder(request, figures->snapshot);
  g_autoptr(EmberAnnotation) base = NULL;
  g_autoptr(EmberAnnotation) annotation = annotate_sides(request, &base, cancellable);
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
  } else if (source->newer) {
    result->notice =
        g_strdup(_("This file is newer than the profile, so its lines may have moved."));
    result->missing = file;
  } else if (!has_lines) {
    result->notice = g_strdup(_("The profile has no costs by line for this function."));
  }
  result->sheet = ember_sheet_new_for_source(annotation, file, source);
  result->sheet->factor = get_factor(request);

  if (figures->second != NULL) {
    g_autoptr(EmberAnnotation) second =
        annotate(request, figures->second, annotation->has_late_calls, cancellable);

    ember_sheet_add_second(result->sheet, second);
  }
  if (base != NULL)
    add_base(request, base, result);
  return result;
}

static EmberSheet *
lay_out_code(const EmberCodeRequest *request, const EmberDisassembly *disassembly,
             const EmberFileFinder *finder)
{
  EmberSheet *sheet = ember_sheet_new_for_code(disassembly, finder, request->with_bytes);

  sheet->factor = get_factor(request);
  if (request->figures->second != NULL) {
    g_autoptr(EmberAnnotation) second =
        ember_disassembly_annotate(disassembly, request->figures->second);

    ember_sheet_add_second(sheet, second);
  }
  return sheet;
}

gpointer
ember_code_list_addresses(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(request->figures->snapshot, request->function, EMBER_BY_INSTRUCTION);
  g_autoptr(EmberDisassembly) disassembly = ember_disassembly_new_bare(annotation);
  EmberCodeResult *result = g_new0(EmberCodeResult, 1);

  if (ember_annotation_has_detail(annotation))
    result->sheet = lay_out_code(request, disassembly, NULL);
  return result;
}

gpointer
ember_code_disassemble(gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberCodeRequest *request = data;
  g_autoptr(EmberFileFinder) finder = create_finder(request, request->figures->snapshot);
  g_autoptr(GError) problem = NULL;
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(request->figures->snapshot, request->function, EMBER_BY_INSTRUCTION);
  g_autoptr(EmberDisassembly) disassembly = NULL;
  EmberCodeResult *result = g_new0(EmberCodeResult, 1);

  if (!ember_annotation_has_detail(annotation))
    return result;
  disassembly = ember_disassembly_new(annotation, finder, request->objdump, request->syntax,
                                      cancellable, &problem);
  if (disassembly == NULL) {
    disassembly = ember_disassembly_new_bare(annotation);
    result->notice = g_strdup(problem->message);
  } else {
    result->notice = ember_disassembly_describe_doubt(disassembly);
  }
  if (result->notice != NULL && (problem == NULL || problem->domain == G_IO_ERROR))
    result->missing = get_function(request)->object;
  result->sheet = lay_out_code(request, disassembly, finder);
  return result;
}
