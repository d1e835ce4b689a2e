/* overview: where the cost goes, and what stands out. */
#include "ember-change-columns.h"
#include "ember-cli.h"
#include "ember-lines.h"
#include "ember-overview-report.h"
#include "ember-report-common.h"

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshotSet) snapshots = ember_cli_take_snapshots(cli, TRUE, error);
  g_autoptr(EmberOverview) overview =
      snapshots != NULL
          ? ember_overview_new_with_lines(snapshots, &cli->analysis->my_code,
                                          &cli->analysis->symbols, cli->limit, NULL, error)
          : NULL;
  EmberReport *report = overview != NULL ? ember_cli_open_report(cli, error) : NULL;

  if (report == NULL)
    return FALSE;
  if (snapshots->comparison != NULL) {
    ember_report_add_comparison(report, snapshots->comparison);
    ember_report_add_change(report, NULL, _("Total"), snapshots->comparison,
                            &snapshots->comparison->total);
    ember_report_add_comparison_notes(report, snapshots->comparison);
  } else {
    ember_report_add_totals(report, overview->snapshot);
  }
  ember_report_add_overview(report, overview);
  ember_report_add_advice(report, overview->snapshot->profile);
  return TRUE;
}

const EmberCommand ember_command_overview = {
  .name = "overview",
  .summary = N_("Say where the cost goes, and what stands out"),
  .examples = N_("Examples:\n"
                 "  emberscope-cli overview perf.data\n"
                 "  emberscope-cli overview recording.jfr --short-names -o overview.md\n"
                 "  emberscope-cli overview callgrind.out.1234 --focus main --format json\n"),
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_COMPARES,
  .keep = EMBER_KEEP_ALL,
  .default_limit = EMBER_OVERVIEW_ROWS,
  .run = run,
};
