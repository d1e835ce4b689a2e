/* diff: what changed between runs, and a gate on it for continuous integration. */
#include "ember-cli-verdict.h"

static gboolean
run(EmberCli *cli, GError **error)
{
  g_auto(EmberGate) gate = { 0 };

  if (!ember_cli_parse_gate(&gate, error))
    return FALSE;

  g_autoptr(EmberComparison) comparison = ember_cli_take_comparison(cli, error);
  g_autoptr(EmberVerdict) verdict =
      comparison != NULL ? ember_verdict_new(comparison, &gate, error) : NULL;

  return verdict != NULL && ember_cli_report_verdict(cli, verdict, error);
}

const EmberCommand ember_command_diff = {
  .name = "diff",
  .summary = N_("Compare runs: whether it got slower, by how much, and who caused it"),
  .examples =
      N_("The baseline’s runs go before --vs, and the candidate’s after it. Five runs a side,\n"
         "recorded in turns, are a good start; exact counts such as Callgrind’s need only one.\n"
         "\n"
         "Examples:\n"
         "  emberscope-cli diff before.callgrind --vs after.callgrind\n"
         "  emberscope-cli diff base/*.json --vs pr/*.json --fail-above 5% --format markdown\n"
         "  emberscope-cli diff base/*.out --vs pr/*.out --per parse\n"
         "  emberscope-cli diff a.out --vs b.out --fail-above 0% --function '^malloc$' --calls\n"
         "  emberscope-cli diff perf.data --base-time 0..1s --time 1s..2s\n"),
  .options = ember_gate_option_entries,
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_COMPARES,
  .default_limit = 25,
  .run = run,
};
