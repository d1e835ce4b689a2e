#include "ember-overview-report.h"

#include "ember-enum.h"
#include "ember-finding-text.h"
#include "ember-location-text.h"
#include "ember-process-table.h"

#include <glib/gi18n.h>

const char *
ember_overview_get_hot_path_title(const EmberOverview *self)
{
  return self->snapshot->tree_is_estimated ? _("Hot Path (Estimated)") : _("Hot Path");
}

static gboolean
adds_libraries(const EmberOverview *self)
{
  for (guint i = 0; i < self->functions->len; i++) {
    const EmberHotFunction *row = &g_array_index(self->functions, EmberHotFunction, i);

    if (row->cost != self->snapshot->costs[row->function].self)
      return TRUE;
  }
  return FALSE;
}

const char *
ember_overview_get_functions_title(const EmberOverview *self)
{
  if (!self->has_own_code)
    return _("Functions by Self Cost");
  return adds_libraries(self) ? _("Own Functions, With the Libraries They Call")
                              : _("Own Functions");
}

guint
ember_overview_count_folded(const EmberOverview *self, guint start)
{
  guint end = start;

  while (end < self->hot_path->len && g_array_index(self->hot_path, EmberHotFrame, end).is_folded)
    end++;
  return end - start > 1 ? end - start : 0;
}

static gboolean
redacts(const EmberReport *report)
{
  return ember_report_get_format(report) == EMBER_REPORT_MARKDOWN;
}

static EmberValue
scale(gint64 cost, double factor, const EmberEvent *event)
{
  return factor == 1 ? ember_value_cost(cost, event)
                     : ember_value_mean((double) cost * factor, event);
}

static EmberValue
get_cost(const EmberOverview *overview, gint64 cost)
{
  return scale(cost, overview->factor, overview->snapshot->event);
}

static EmberValue
get_share(const EmberOverview *overview, gint64 cost)
{
  return ember_value_share(cost, overview->snapshot->total);
}

static EmberValue
get_base(const EmberOverview *overview, gint64 cost)
{
  return ember_value_if(overview->base != NULL,
                        scale(cost, overview->base_factor, overview->snapshot->event));
}

static EmberValue
get_name(EmberReport *report, const EmberOverview *overview, guint32 function)
{
  if (function == EMBER_NONE)
    return ember_value_null();
  return ember_value_text(
      ember_report_get_name(report, overview->snapshot->profile->functions[function].name));
}

/* As --parts takes them; NULL for none. */
static char *
list_parts(const GArray *parts)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; parts != NULL && i < parts->len; i++)
    g_string_append_printf(text, i > 0 ? ",%u" : "%u", g_array_index(parts, guint32, i) + 1);
  return g_string_free(text, text->len == 0);
}

static void
add_finding_row(EmberReport *report, const EmberOverview *overview,
                const EmberOverviewFinding *finding, const char *text)
{
  const EmberEvent *event = finding->event;
  const gboolean is_share = ember_finding_kind_is_share(finding->kind);
  const double count_factor =
      finding->kind == EMBER_FINDING_TINY_CALLS ? overview->calls_factor : 1;
  g_autofree char *parts = list_parts(finding->parts);
  const EmberValue values[] = {
    ember_value_text(ember_enum_to_nick(EMBER_TYPE_FINDING_KIND, finding->kind)),
    ember_value_if(*event->name != '\0', ember_value_text(event->name)),
    ember_value_text(event->unit),
    scale(finding->cost, finding->factor, event),
    ember_value_if(is_share, ember_value_share(finding->cost, finding->whole)),
    ember_value_if(finding->has_base, get_base(overview, finding->base)),
    get_name(report, overview, finding->function),
    ember_value_if(finding->function != EMBER_NONE,
                   scale(finding->function_cost, finding->factor, event)),
    get_name(report, overview, finding->callee),
    ember_value_if(finding->count > 0, scale(finding->count, count_factor, NULL)),
    ember_value_if(parts != NULL, scale(finding->typical, finding->factor, event)),
    ember_value_text(parts),
    ember_value_text(finding->object),
    ember_value_text(text),
  };

  ember_report_add_row(report, values);
}

static void
add_findings(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "kind" },   { "event" },    { "unit" },          { "cost" },    { "share" },
    { "base" },   { "function" }, { "function_cost" }, { "callee" },  { "count" },
    { "median" }, { "parts" },    { "object" },        { "summary" },
  };
  const gboolean is_for_people = ember_report_format_is_for_people(ember_report_get_format(report));

  if (!is_for_people)
    ember_report_begin_table(report, "findings", NULL, columns, G_N_ELEMENTS(columns));
  else if (overview->findings->len > 0)
    ember_report_begin_section(report, _("Findings"));
  for (guint i = 0; i < overview->findings->len; i++) {
    const EmberOverviewFinding *finding =
        &g_array_index(overview->findings, EmberOverviewFinding, i);
    g_autofree char *text = ember_finding_describe(finding, overview, redacts(report));

    if (is_for_people)
      ember_report_add_field(report, NULL, ember_finding_get_title(finding),
                             ember_value_text(text));
    else
      add_finding_row(report, overview, finding, text);
  }
  ember_report_end_table(report);
}

static void
add_hot_path(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "inclusive", N_("Inclusive") },
    { NULL, "%" },
    { "base", N_("Baseline") },
    { "name", N_("Function") },
    { "file" },
    { "object" },
    { "self" },
    { "folded" },
  };
  const gboolean folds = ember_report_format_is_for_people(ember_report_get_format(report));

  ember_report_add_field(report, "estimated", NULL,
                         ember_value_boolean(overview->snapshot->tree_is_estimated));
  ember_report_begin_table(report, "hot_path", ember_overview_get_hot_path_title(overview), columns,
                           G_N_ELEMENTS(columns));
  for (guint i = 0, n_folded; i < overview->hot_path->len; i += MAX(n_folded, 1)) {
    const EmberHotFrame *frame = &g_array_index(overview->hot_path, EmberHotFrame, i);
    const EmberFunctionInfo *function = &overview->snapshot->profile->functions[frame->function];

    n_folded = folds ? ember_overview_count_folded(overview, i) : 0;

    g_autofree char *fold =
        g_strdup_printf(ngettext("… %'u frame", "… %'u frames", n_folded), n_folded);
    const EmberValue values[] = {
      ember_value_if(n_folded == 0, get_cost(overview, frame->inclusive)),
      ember_value_if(n_folded == 0, get_share(overview, frame->inclusive)),
      ember_value_if(n_folded == 0, get_base(overview, frame->base)),
      n_folded == 0 ? get_name(report, overview, frame->function) : ember_value_text(fold),
      ember_value_text(function->file),
      ember_value_text(function->object),
      get_cost(overview, frame->self),
      ember_value_boolean(frame->is_folded),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_functions(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "cost", N_("Cost") },
    { NULL, "%" },
    { "base", N_("Baseline") },
    { "self" },
    { "name", N_("Function") },
    { NULL, N_("Location") },
    { "file" },
    { "object" },
    { "callee", N_("Above All In") },
    { "callee_cost" },
  };
  g_autoptr(GString) location = g_string_new(NULL);

  ember_report_add_field(report, "has_own_code", NULL, ember_value_boolean(overview->has_own_code));
  ember_report_begin_table(report, "functions", ember_overview_get_functions_title(overview),
                           columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < overview->functions->len; i++) {
    const EmberHotFunction *row = &g_array_index(overview->functions, EmberHotFunction, i);
    const EmberFunctionInfo *function = &overview->snapshot->profile->functions[row->function];
    const EmberValue values[] = {
      get_cost(overview, row->cost),
      get_share(overview, row->cost),
      get_base(overview, row->base),
      get_cost(overview, overview->snapshot->costs[row->function].self),
      get_name(report, overview, row->function),
      ember_value_text(ember_describe_location(location, function)),
      ember_value_text(function->file),
      ember_value_text(function->object),
      get_name(report, overview, row->callee),
      ember_value_if(row->callee != EMBER_NONE, get_cost(overview, row->callee_cost)),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_lines(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "cost", N_("Cost") },         { NULL, "%" }, { NULL, N_("Line") }, { "file" }, { "line" },
    { "function", N_("Function") },
  };

  ember_report_begin_table(report, "lines", _("Lines"), columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < overview->lines->len; i++) {
    const EmberHotLine *row = &g_array_index(overview->lines, EmberHotLine, i);
    g_autofree char *line =
        g_strdup_printf("%s:%u", ember_skip_folders(row->position.file), row->position.line);
    const EmberValue values[] = {
      get_cost(overview, row->cost),
      get_share(overview, row->cost),
      ember_value_text(line),
      ember_value_text(row->position.file),
      ember_value_id(row->position.line),
      get_name(report, overview, row->function),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_objects(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "name" },      { "self", N_("Self") }, { NULL, "%" }, { "base", N_("Baseline") },
    { "inclusive" }, { NULL, N_("Object") },
  };

  ember_report_begin_table(report, "objects", _("Objects"), columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < overview->objects->len; i++) {
    const EmberHotObject *row = &g_array_index(overview->objects, EmberHotObject, i);
    const EmberValue values[] = {
      ember_value_text(row->path),
      get_cost(overview, row->self),
      get_share(overview, row->self),
      get_base(overview, row->base),
      get_cost(overview, row->inclusive),
      ember_value_text(*row->path != '\0' ? ember_skip_folders(row->path) : _("(none)")),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_processes(EmberReport *report, const EmberOverview *overview)
{
  static const EmberReportColumn columns[] = {
    { "cost", N_("Cost") },
    { NULL, "%" },
    { "name", N_("Process") },
    { "pid" },
    { "host" },
    { "count" },
  };
  const EmberProfile *profile = overview->snapshot->profile;
  const guint n_more = overview->n_more_processes;

  ember_report_begin_table(report, "processes", _("Processes"), columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < overview->processes->len; i++) {
    const EmberHotProcess *row = &g_array_index(overview->processes, EmberHotProcess, i);
    const EmberProcessInfo *info = &ember_profile_get_processes(profile)->processes[row->process];
    g_autofree char *name = ember_hot_process_get_name(row, profile, redacts(report));
    const EmberValue values[] = {
      get_cost(overview, row->cost),
      get_share(overview, row->cost),
      ember_value_text(name),
      ember_value_if(info->pid != 0 && row->count == 1, ember_value_id(info->pid)),
      ember_value_text(row->count == 1 ? info->host : ""),
      ember_value_count(row->count),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  if (overview->processes->len > 0 && n_more > 0)
    ember_report_add_note(
        report, ngettext("%'u more process costs less.", "%'u more processes cost less.", n_more),
        n_more);
}

void
ember_report_add_overview(EmberReport *self, const EmberOverview *overview)
{
  add_findings(self, overview);
  add_hot_path(self, overview);
  add_functions(self, overview);
  add_lines(self, overview);
  add_objects(self, overview);
  add_processes(self, overview);
}
