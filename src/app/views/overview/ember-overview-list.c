#include "ember-overview-list.h"

#include "ember-finding-text.h"
#include "ember-location-text.h"
#include "ember-overview-report.h"
#include "ember-process-table.h"

#include <glib/gi18n.h>

typedef struct {
  GtkListBox *list;
  const EmberOverview *overview;
  EmberDocument *document;
  const char *section;
} Filler;

static const char *
get_name(const Filler *self, guint32 function)
{
  return ember_document_get_function_name(self->document, function);
}

/* @base is NULL where the baseline's cost is not known. */
static void
add_cost(const Filler *self, const char *name, const char *detail, gint64 cost, const gint64 *base,
         EmberEvidence evidence)
{
  const EmberOverview *overview = self->overview;
  const EmberSnapshot *snapshot = overview->snapshot;
  char share[EMBER_COST_TEXT_SIZE];
  char now[EMBER_COST_TEXT_SIZE];
  char before[EMBER_COST_TEXT_SIZE];
  g_autofree char *both = NULL;

  ember_mean_text(now, (double) cost * overview->factor, snapshot->event, EMBER_COST_SHORT);
  if (base != NULL && overview->base != NULL) {
    ember_mean_text(before, (double) *base * overview->base_factor, snapshot->event,
                    EMBER_COST_SHORT);
    both = g_strdup_printf("%s → %s", before, now);
  }

  const EmberOverviewRowText text = {
    .section = self->section,
    .share = (double) cost / (double) snapshot->total,
    .name = name,
    .figure = ember_percent_text(share, cost, snapshot->total, EMBER_COST_SHORT),
    .detail = detail,
    .cost = both != NULL ? both : now,
  };

  gtk_list_box_append(self->list, ember_overview_row_new(&text, evidence));
}

static void
add_findings(Filler *self)
{
  const GArray *findings = self->overview->findings;

  self->section = _("Findings");
  for (guint i = 0; i < findings->len; i++) {
    const EmberOverviewFinding *finding = &g_array_index(findings, EmberOverviewFinding, i);
    const gboolean is_share = ember_finding_kind_is_share(finding->kind);
    g_autofree char *sentence = ember_finding_describe(finding, self->overview, FALSE);
    char figure[EMBER_COST_TEXT_SIZE];
    const EmberOverviewRowText text = {
      .section = self->section,
      .share = is_share ? (double) finding->cost / (double) finding->whole : -1,
      .name = ember_finding_get_title(finding),
      .figure = is_share
                    ? ember_percent_text(figure, finding->cost, finding->whole, EMBER_COST_SHORT)
                    : ember_mean_text(figure, (double) finding->cost * finding->factor,
                                      finding->event, EMBER_COST_SHORT),
      .sentence = sentence,
    };

    gtk_list_box_append(self->list,
                        ember_overview_row_new(&text, ember_evidence_for_finding(finding)));
  }
}

static EmberEvidence
point_to_frame(const GArray *hot_path, guint last)
{
  GArray *path = g_array_sized_new(FALSE, FALSE, sizeof(guint32), last + 1);

  for (guint i = 0; i <= last; i++)
    g_array_append_val(path, g_array_index(hot_path, EmberHotFrame, i).function);
  return (EmberEvidence){ g_array_index(path, guint32, last), path };
}

static void
add_hot_path(Filler *self)
{
  const GArray *hot_path = self->overview->hot_path;

  self->section = ember_overview_get_hot_path_title(self->overview);
  for (guint i = 0, n_folded; i < hot_path->len; i += MAX(n_folded, 1)) {
    const EmberHotFrame *frame = &g_array_index(hot_path, EmberHotFrame, i);

    n_folded = ember_overview_count_folded(self->overview, i);
    if (n_folded == 0) {
      add_cost(self, get_name(self, frame->function), NULL, frame->inclusive, &frame->base,
               point_to_frame(hot_path, i));
      continue;
    }

    g_autofree char *name =
        g_strdup_printf(ngettext("… %'u frame", "… %'u frames", n_folded), n_folded);
    const EmberOverviewRowText text = { self->section, -1, name, .is_minor = TRUE };

    gtk_list_box_append(self->list,
                        ember_overview_row_new(&text, point_to_frame(hot_path, i + n_folded - 1)));
  }
}

static void
add_functions(Filler *self)
{
  const GArray *functions = self->overview->functions;

  self->section = ember_overview_get_functions_title(self->overview);
  for (guint i = 0; i < functions->len; i++) {
    const EmberHotFunction *row = &g_array_index(functions, EmberHotFunction, i);
    g_autoptr(GString) detail = g_string_new(NULL);
    char share[EMBER_COST_TEXT_SIZE];

    if (row->callee != EMBER_NONE) {
      ember_percent_text(share, row->callee_cost, row->cost, EMBER_COST_SHORT);
      /* Translators: a share of a function's cost, and a library function that it calls. */
      g_string_printf(detail, _("%s of it in %s"), share, get_name(self, row->callee));
    } else {
      ember_describe_location(detail, &self->overview->snapshot->profile->functions[row->function]);
    }
    add_cost(self, get_name(self, row->function), detail->str, row->cost, &row->base,
             (EmberEvidence){ row->function });
  }
}

static void
add_lines(Filler *self)
{
  const GArray *lines = self->overview->lines;

  self->section = _("Lines");
  for (guint i = 0; i < lines->len; i++) {
    const EmberHotLine *row = &g_array_index(lines, EmberHotLine, i);
    g_autofree char *name =
        g_strdup_printf("%s:%u", ember_skip_folders(row->position.file), row->position.line);

    add_cost(self, name, get_name(self, row->function), row->cost, NULL,
             (EmberEvidence){ row->function, .position = row->position, .page = "source" });
  }
}

static void
add_objects(Filler *self)
{
  const GArray *objects = self->overview->objects;

  self->section = _("Objects");
  for (guint i = 0; i < objects->len; i++) {
    const EmberHotObject *row = &g_array_index(objects, EmberHotObject, i);

    add_cost(self, *row->path != '\0' ? ember_skip_folders(row->path) : _("(none)"), NULL,
             row->self, &row->base, (EmberEvidence){ EMBER_NONE, .object = row->path });
  }
}

static void
add_processes(Filler *self)
{
  const GArray *processes = self->overview->processes;
  const EmberQuery *query = self->overview->snapshot->query;

  self->section = _("Processes");
  for (guint i = 0; i < processes->len; i++) {
    const EmberHotProcess *row = &g_array_index(processes, EmberHotProcess, i);
    const EmberProcessTable *table = ember_profile_get_processes(query->profile);
    g_autofree char *name = ember_hot_process_get_name(row, query->profile, FALSE);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 part = 0; part < query->profile->n_parts; part++) {
      const guint32 process = table->process_of[part];

      if (query->active_parts[part] &&
          (row->count == 1
               ? process == row->process
               : g_str_equal(table->processes[process].name, table->processes[row->process].name)))
        g_array_append_val(parts, part);
    }
    add_cost(self, name,
             table->has_many_hosts && row->count == 1 ? table->processes[row->process].host : NULL,
             row->cost, NULL, (EmberEvidence){ EMBER_NONE, .parts = parts });
  }
}

void
ember_overview_list_fill(GtkListBox *list, const EmberOverview *overview, EmberDocument *document)
{
  Filler filler = { list, overview, document };

  add_findings(&filler);
  add_hot_path(&filler);
  add_functions(&filler);
  add_lines(&filler);
  add_objects(&filler);
  add_processes(&filler);
}
