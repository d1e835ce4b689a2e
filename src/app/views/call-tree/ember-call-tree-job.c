#include "ember-call-tree-job.h"

#include "ember-tree-recipe.h"
#include "ember-tree-shares.h"

EmberCallTreeRequest *
ember_call_tree_request_new(EmberDocument *document, gboolean bottom_up)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  const EmberComparison *comparison = ember_document_get_snapshots(document)->comparison;
  EmberCallTreeRequest *request = g_new0(EmberCallTreeRequest, 1);

  request->snapshot = ember_snapshot_ref(ember_document_get_snapshot(document));
  request->comparison = comparison != NULL ? ember_comparison_ref(comparison) : NULL;
  request->bottom_up = bottom_up;
  request->function = ember_selection_get_function(ember_document_get_selection(document));
  ember_my_code_assign(&request->my_code, &ember_document_get_analysis(document)->my_code);
  return request;
}

void
ember_call_tree_request_free(gpointer input)
{
  EmberCallTreeRequest *request = input;

  ember_snapshot_unref(request->snapshot);
  g_clear_pointer(&request->comparison, ember_comparison_unref);
  ember_my_code_clear(&request->my_code);
  g_free(request->opened_groups);
  g_clear_pointer(&request->state, ember_outline_state_unref);
  g_free(request);
}

static EmberTree *
make_tree(const EmberCallTreeRequest *request, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *libraries = NULL;

  if (!ember_my_code_find_libraries(&request->my_code, request->snapshot->profile, &libraries,
                                    cancellable, error))
    return NULL;
  return ember_tree_recipe_grow(&(EmberTreeRecipe){
      .snapshot = request->snapshot,
      .comparison = request->comparison,
      .shape = request->bottom_up ? EMBER_TREE_BOTTOM_UP : EMBER_TREE_TOP_DOWN,
      .widths = EMBER_WIDTHS_BOTH,
      .by_change = TRUE,
      .libraries = libraries,
      .opened = request->opened_groups,
  });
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
  self->is_grouped = request->my_code.enabled;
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
