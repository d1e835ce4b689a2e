#include "ember-workspace-state.h"

#include "ember-enum.h"
#include "ember-pages.h"
#include "ember-tree-paths.h"

static const char *const half_keys[] = { "first-half", "second-half" };

static EmberView *
get_view(GtkWidget *stack, const EmberPageInfo *page)
{
  return EMBER_VIEW(gtk_stack_get_child_by_name(GTK_STACK(stack), page->name));
}

/* The stack of a half, counting those that are open; else NULL. */
static GtkWidget *
get_open_stack(EmberViewSplit *split, guint index)
{
  const guint half = index + (ember_view_split_get_stack(split, 0) == NULL);

  return half < G_N_ELEMENTS(half_keys) ? ember_view_split_get_stack(split, half) : NULL;
}

static GVariant *
save_views(GtkWidget *stack)
{
  GVariantDict views;

  g_variant_dict_init(&views, NULL);
  for (const EmberPageInfo *page = ember_view_pages; stack != NULL && page->name != NULL; page++)
    g_variant_dict_insert_value(&views, page->name, ember_view_get_state(get_view(stack, page)));
  return g_variant_dict_end(&views);
}

static void
restore_views(GtkWidget *stack, GVariant *views)
{
  for (const EmberPageInfo *page = ember_view_pages; page->name != NULL; page++) {
    g_autoptr(GVariant) state = g_variant_lookup_value(views, page->name, G_VARIANT_TYPE_VARDICT);

    if (state != NULL)
      ember_view_set_state(get_view(stack, page), state);
  }
}

GVariant *
ember_workspace_state_save(EmberDocument *document, EmberViewSplit *split, GtkStack *details)
{
  const EmberViewLayout layout = ember_view_split_get_layout(split);
  EmberSelection *selection = ember_document_get_selection(document);
  const guint32 function = ember_selection_get_function(selection);
  GVariantDict state;

  g_variant_dict_init(&state, NULL);
  g_variant_dict_insert(&state, "layout", "(sssd)",
                        ember_enum_to_nick(EMBER_TYPE_SPLIT, layout.split), layout.views[0],
                        layout.views[1], layout.share);
  for (guint half = 0; half < G_N_ELEMENTS(half_keys); half++)
    g_variant_dict_insert_value(&state, half_keys[half], save_views(get_open_stack(split, half)));
  g_variant_dict_insert(&state, "detail", "s", gtk_stack_get_visible_child_name(details));
  g_variant_dict_insert(&state, "search", "s",
                        ember_search_get_text(ember_document_get_search(document)));
  if (function != EMBER_NONE)
    g_variant_dict_insert_value(
        &state, ember_selection_get_cycle(selection) != NULL ? "selected-cycle" : "selected",
        ember_function_to_variant(ember_document_get_profile(document), function));
  return g_variant_dict_end(&state);
}

static void
restore_layout(GVariant *state, EmberViewSplit *split)
{
  EmberViewLayout layout;
  const char *nick;
  int direction;

  if (g_variant_lookup(state, "layout", "(&s&s&sd)", &nick, &layout.views[0], &layout.views[1],
                       &layout.share) &&
      ember_enum_from_nick(EMBER_TYPE_SPLIT, nick, &direction) && layout.share >= 0 &&
      layout.share <= 1) {
    layout.split = direction;
    ember_view_split_set_layout(split, &layout);
  }
  for (guint half = 0; half < G_N_ELEMENTS(half_keys); half++) {
    g_autoptr(GVariant) views =
        g_variant_lookup_value(state, half_keys[half], G_VARIANT_TYPE_VARDICT);
    GtkWidget *stack = get_open_stack(split, half);

    if (views != NULL && stack != NULL)
      restore_views(stack, views);
  }
}

static void
restore_selection(GVariant *state, EmberDocument *document)
{
  const EmberSnapshot *snapshot = ember_document_get_snapshot(document);
  const guint32 function = ember_lookup_function(state, "selected", snapshot->profile);
  const guint32 member = ember_lookup_function(state, "selected-cycle", snapshot->profile);
  const EmberCycle *cycle =
      member != EMBER_NONE ? ember_snapshot_get_cycle(snapshot, member) : NULL;

  if (cycle != NULL)
    ember_selection_set_cycle(ember_document_get_selection(document), cycle);
  else if (function != EMBER_NONE)
    ember_selection_set_function(ember_document_get_selection(document), function);
}

void
ember_workspace_state_restore(GVariant *state, EmberDocument *document, EmberViewSplit *split,
                              GtkStack *details)
{
  const char *text;

  restore_layout(state, split);
  restore_selection(state, document);
  if (g_variant_lookup(state, "search", "&s", &text))
    ember_search_set_text(ember_document_get_search(document), text);
  if (g_variant_lookup(state, "detail", "&s", &text) &&
      gtk_stack_get_child_by_name(details, text) != NULL)
    gtk_stack_set_visible_child_name(details, text);
}
