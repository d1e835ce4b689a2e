#include "ember-call-graph-view.h"
#include "ember-call-tree-view.h"
#include "ember-flame-view.h"
#include "ember-machine-code-view.h"
#include "ember-pages.h"
#include "ember-source-view.h"
#include "ember-timeline-page.h"
#include "ember-trend-view.h"

#include <glib/gi18n.h>

const EmberPageInfo ember_view_pages[] = {
  { "flame-graph", N_("Flame Graph"), ember_flame_view_get_type },
  { "treemap", N_("Treemap"), ember_treemap_view_get_type },
  { "call-tree", N_("Call Tree"), ember_call_tree_view_get_type },
  { "call-graph", N_("Call Graph"), ember_call_graph_view_get_type },
  { "timeline", N_("Timeline"), ember_timeline_page_get_type },
  { "source", N_("Source"), ember_source_view_get_type },
  { "machine-code", N_("Machine Code"), ember_machine_code_view_get_type },
  { "runs", N_("Runs"), ember_trend_view_get_type },
  { NULL },
};
