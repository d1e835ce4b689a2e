#include "ember-limits.h"

#include <glib/gi18n.h>

const EmberLimit ember_limit_events = {
  EMBER_MAX_EVENTS,
  N_("there are more than %u events, which is the limit"),
};
const EmberLimit ember_limit_formulas = {
  EMBER_MAX_EVENTS,
  N_("there are more than %u derived events, which is the limit"),
};
const EmberLimit ember_limit_parts = {
  EMBER_MAX_PARTS,
  N_("there are more than %u parts, which is the limit"),
};
const EmberLimit ember_limit_functions = {
  EMBER_MAX_FUNCTIONS,
  N_("there are more than %u functions, which is the limit"),
};
const EmberLimit ember_limit_locations = {
  EMBER_MAX_NODES,
  N_("there are more than %u lines and addresses, which is the limit"),
};
const EmberLimit ember_limit_nodes = {
  EMBER_MAX_NODES,
  N_("the call tree has more than %u nodes, which is the limit"),
};
const EmberLimit ember_limit_edges = {
  EMBER_MAX_NODES,
  N_("the call graph has more than %u edges, which is the limit"),
};
const EmberLimit ember_limit_rows = {
  EMBER_MAX_ROWS,
  N_("there are more than %u samples, which is the limit"),
};
const EmberLimit ember_limit_depth = {
  EMBER_MAX_DEPTH,
  N_("a stack is more than %u frames deep, which is the limit"),
};

void
ember_builder_fail_limit(EmberBuilder *self, const EmberLimit *limit)
{
  ember_builder_fail(self, EMBER_ERROR_LIMIT, _(limit->message), limit->count);
}
