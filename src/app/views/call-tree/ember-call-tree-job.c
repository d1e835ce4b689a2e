#include "ember-call-tree-job.h"

#include "ember-my-code.h"
#include "ember-tree-by-change.h"
#include "ember-tree-shares.h"

EmberCallTreeRequest *
ember_call_tree_request_new(EmberDocument *document, gboolean bottom_up)
{
  const EmberComparison *comparison = ember_document_get_snapshots(document)->comparison;
  EmberCallTreeRequest *request = g_new0(EmberCallTreeRequest, 1);

  request->snapshot = ember_snapshot_ref(ember_document_get_snapshot(document));
  request->comparison = comparison != NULL ? ember_comparison_ref(comparison) : NULL;
  request->bottom_up = bottom_up;
  request->function = ember_document_get_selected_function(document);
  request->my_code = ember_document_get_my_code_only(document);
  request->show = g_strdupv((char **) ember_document_get_show_patterns(document));
  request->hide = g_strdupv((char **) ember_document_get_hide_patterns(document));
  return request;
}

void
ember_call_tree_request_free(gpointer input)
{
  EmberCallTreeRequest *request = input;

  ember_snapshot_unref(request->snapshot);
  g_clear_pointer(&request->comparison, ember_comparison_unref);
  g_strfreev(request->show);
  g_strfreev(request->hide);
  g_free(request->opened_groups);
  g_clear_pointer(&request->state, ember_outline_state_unref);
  g_free(request);
}

static EmberTree *
make_tree(const EmberCallTreeRequest *request, GCancellable *cancellable, GError **error)
{
  /* Grouping walks each run of library frames to its end. */
  const EmberTreeShape top_down =
      request->my_code ? EMBER_TREE_TOP_DOWN_BOUNDED : EMBER_TREE_TOP_DOWN;
  const EmberTreeShape shape = request->bottom_up ? EMBER_TREE_BOTTOM_UP : top_down;
  g_autofree guint8 *libraries = NULL;
  EmberTree *tree;

  if (request->my_code) {
    libraries = ember_profile_find_libraries(
        request->snapshot->profile, (const char *const *) request->show,
        (const char *const *) request->hide, cancellable, error);
    if (libraries == NULL)
      return NULL;
  }
  if (request->comparison != NULL)
    tree = ember_comparison_new_tree(request->comparison, shape, EMBER_NONE, EMBER_WIDTHS_BOTH);
  else
    tree = ember_tree_new(request->snapshot, shape, EMBER_NONE);
  if (libraries != NULL)
    tree = ember_tree_new_grouped(tree, libraries, request->opened_groups);
  return request->comparison != NULL ? ember_tree_new_by_change(tree) : tree;
}

void
ember_call_tree_select_function(EmberCallTree *self, guint32 function)
{
  const EmberTree *tree = ember_outline_get_tree(self->outline);

  if (self->selected != EMBER_NONE &&
      ember_tree_get_node(tree, self->selected)->subject == function)
    return;
  self->kept_its_path = FALSE;
  self->selected =
      function != EMBER_NONE ? ember_outline_find_function(self->outline, function) : EMBER_NONE;
  if (self->selected != EMBER_NONE)
    ember_outline_reveal(self->outline, self->selected);
}

gpointer
ember_call_tree_grow(gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberCallTreeRequest *request = input;
  EmberTree *tree = make_tree(request, cancellable, error);
  EmberCallTree *self;

  if (tree == NULL)
    return NULL;
  self = g_new0(EmberCallTree, 1);
  self->outline = ember_outline_new(tree);
  self->comparison = request->comparison != NULL ? ember_comparison_ref(request->comparison) : NULL;
  self->is_grouped = request->my_code;
  self->job = ember_snapshot_measure_job(request->snapshot);
  self->selected =
      request->state != NULL ? ember_outline_restore(self->outline, request->state) : EMBER_NONE;
  self->kept_its_path = self->selected != EMBER_NONE;

  if (!self->kept_its_path && !request->bottom_up)
    ember_outline_open_hot_path(self->outline, EMBER_ROOT);
  ember_call_tree_select_function(self, request->function);
  /* Lists the rows here rather than on the main thread. */
  ember_outline_get_length(self->outline);
  return self;
}

void
ember_call_tree_free(gpointer result)
{
  EmberCallTree *self = result;

  ember_outline_free(self->outline);
  g_clear_pointer(&self->comparison, ember_comparison_unref);
  g_free(self);
}

gboolean
ember_call_tree_is_estimated(const EmberCallTree *self)
{
  return ember_tree_get_snapshot(ember_outline_get_tree(self->outline))->tree_is_estimated ||
         (self->comparison != NULL &&
          self->comparison->sides[EMBER_SIDE_BASE].sum->tree_is_estimated);
}
