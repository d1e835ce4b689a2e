/* The gate's options and the report of a verdict, which diff and bench share. */
#pragma once

#include "ember-cli.h"
#include "ember-verdict.h"

/* --fail-above, --function, --calls, --fail-inconclusive, --sort and --group. */
extern const GOptionEntry ember_gate_option_entries[];

/* Reads those options. Fails with a usage error. */
gboolean ember_cli_parse_gate(EmberGate *gate, GError **error);

/* Opens and writes the report. If the gate failed, says why on standard error and sets the status.
 */
gboolean ember_cli_report_verdict(EmberCli *self, const EmberVerdict *verdict, GError **error);
