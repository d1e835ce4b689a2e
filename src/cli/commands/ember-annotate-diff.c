#include "ember-annotate-diff.h"

#include "ember-change-columns.h"
#include "ember-source-file.h"

static const EmberReportColumn columns[] = {
  { "file", NULL },
  { "status", NULL },
  { "significant", NULL },
  { "self.base", NULL },
  { "self.new", NULL },
  { "self.delta", NULL },
  EMBER_CHANGE_COLUMNS("inclusive", N_("Incl. Before")),
  { NULL, N_("Note") },
  { "line", N_("Line") },
  { "text", N_("Source") },
};

typedef struct {
  EmberReport *report;
  const EmberComparison *comparison;
  guint32 function;
  gboolean for_people;
  guint rows_left;
} Diff;

/* The entries of one file on one side, in the order of their lines. */
typedef struct {
  const EmberAnnotationEntry *next;
  const EmberAnnotationEntry *end;
} Lines;

static Lines
get_lines(const EmberAnnotation *annotation, const char *path)
{
  for (guint32 i = 0; i < annotation->n_files; i++) {
    const EmberAnnotatedFile *file = &annotation->files[i];

    if (file->path == path)
      return (Lines){ annotation->entries + file->first_entry,
                      annotation->entries + file->first_entry + file->n_entries };
  }
  return (Lines){ 0 };
}

static guint32
peek_line(const Lines *lines)
{
  return lines->next != lines->end ? lines->next->position.line : G_MAXUINT32;
}

/* @entries are by EmberSideId, and may be NULL. Without @is_compared, that means unknown and not 0.
 */
static void
add_line(Diff *self, EmberPosition position, const EmberAnnotationEntry *const entries[2],
         gboolean is_compared, const EmberSourceFile *source)
{
  const EmberComparison *comparison = self->comparison;
  const EmberText line = ember_source_file_get_line(source, position.line);
  g_autofree char *text = source != NULL ? g_strndup(line.data, line.length) : NULL;
  double own[2] = { 0, 0 };
  double inclusive[2] = { 0, 0 };
  EmberValue values[G_N_ELEMENTS(columns)] = { ember_value_text(position.file) };

  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
    if (entries[side] != NULL) {
      own[side] = (double) entries[side]->self * comparison->sides[side].sum_factor;
      inclusive[side] = (double) entries[side]->inclusive * comparison->sides[side].sum_factor;
    }
    if (entries[side] != NULL || is_compared) {
      values[3 + side] = ember_value_compared_cost(comparison, own[side]);
      values[6 + side] = ember_value_compared_cost(comparison, inclusive[side]);
    }
  }

  const EmberChange change = ember_comparison_test_share(
      comparison, self->function, EMBER_MEASURE_INCLUSIVE, inclusive[0], inclusive[1]);
  const EmberStatus status =
      ember_status_choose(entries[0] != NULL, entries[1] != NULL, change.delta != 0);
  g_autofree char *note =
      is_compared ? ember_describe_row_change(comparison, status, &change) : NULL;

  if (is_compared) {
    values[1] = ember_value_text(ember_status_to_string(status));
    values[2] = ember_value_significance(change.significance);
    values[5] = ember_value_compared_cost(comparison, own[1] - own[0]);
    ember_put_change(&values[6], comparison, &change);
  }
  if (text != NULL && self->for_people)
    g_strdelimit(text, "\t", ' ');
  values[G_N_ELEMENTS(values) - 3] = ember_value_text(note);
  values[G_N_ELEMENTS(values) - 2] = ember_value_id(position.line);
  values[G_N_ELEMENTS(values) - 1] = ember_value_text(text);
  ember_report_add_row(self->report, values);
}

static void
add_file(Diff *self, const char *path, Lines lines[2], gboolean is_compared,
         const EmberSourceFile *source)
{
  if (self->for_people)
    ember_report_begin_table(self->report, NULL, *path != '\0' ? path : NULL, columns,
                             G_N_ELEMENTS(columns));
  for (; self->rows_left > 0 && (lines[0].next != lines[0].end || lines[1].next != lines[1].end);
       self->rows_left--) {
    const guint32 line = MIN(peek_line(&lines[0]), peek_line(&lines[1]));
    const EmberAnnotationEntry *entries[2] = { NULL, NULL };

    for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
      if (lines[side].next != lines[side].end && peek_line(&lines[side]) == line)
        entries[side] = lines[side].next++;
    }
    add_line(self, (EmberPosition){ path, line }, entries, is_compared, source);
  }
  if (self->for_people)
    ember_report_end_table(self->report);
}

/* A file whose lines have moved is listed once for each side. */
static void
add_files(Diff *self, EmberAnnotation *const sides[2], EmberFileFinder *const finders[2])
{
  const EmberAnnotation *base = sides[EMBER_SIDE_BASE];
  const EmberAnnotation *candidate = sides[EMBER_SIDE_CANDIDATE];
  g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; i < candidate->n_files; i++) {
    const char *path = candidate->files[i].path;
    g_autoptr(EmberSourceFile) source = ember_source_file_load(finders[1], path, NULL);
    const char *base_path = ember_source_match_base(candidate, path, source, base, finders[0]);

    if (base_path != NULL)
      g_hash_table_add(matched, (char *) base_path);
    add_file(self, path, (Lines[]){ get_lines(base, base_path), get_lines(candidate, path) },
             base_path != NULL || base->n_files == 0, source);
  }
  for (guint32 i = 0; i < base->n_files; i++) {
    const char *path = base->files[i].path;

    if (g_hash_table_contains(matched, path))
      continue;
    if (candidate->n_files > 0)
      ember_report_add_note(
          self->report,
          _("The baseline’s lines in %s are not the candidate’s, so they are listed "
            "by themselves."),
          path);
    add_file(self, path, (Lines[]){ get_lines(base, path), { 0 } }, candidate->n_files == 0, NULL);
  }
}

gboolean
ember_annotate_diff_write(EmberCli *cli, const EmberComparison *comparison, guint32 function,
                          EmberFileFinder *const finders[2], GError **error)
{
  const EmberFunctionChange change = ember_comparison_get_change(comparison, function);
  Diff self = { ember_cli_open_report(cli, error), comparison, function,
                ember_report_format_is_for_people(cli->format), cli->limit };
  g_autoptr(GError) problem = NULL;
  EmberAnnotation *sides[2];

  if (self.report == NULL)
    return FALSE;
  ember_report_add_comparison(self.report, comparison);
  ember_report_add_field(self.report, "function", _("Function"),
                         ember_value_text(ember_report_get_name(
                             self.report, comparison->profile->functions[function].name)));
  ember_report_add_change(self.report, "self", _("Self"), comparison, &change.self);
  ember_report_add_change(self.report, "inclusive", _("Inclusive"), comparison, &change.inclusive);
  ember_report_add_comparison_notes(self.report, comparison);

  ember_annotate_sides(comparison, function, finders, sides, NULL, &problem);
  if (problem != NULL)
    ember_cli_warn("%s", problem->message);
  if (!self.for_people)
    ember_report_begin_table(self.report, "lines", NULL, columns, G_N_ELEMENTS(columns));
  add_files(&self, sides, finders);
  if (!self.for_people)
    ember_report_end_table(self.report);
  ember_annotation_unref(sides[EMBER_SIDE_BASE]);
  ember_annotation_unref(sides[EMBER_SIDE_CANDIDATE]);
  return TRUE;
}
