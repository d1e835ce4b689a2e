#include "ember-flame-tooltip.h"

#include "ember-folds.h"
#include "ember-titles.h"
#include "ember-view.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_WIDTH_CHARS 64
#define MAX_NAME_LINES 4
#define MAX_NAME_LENGTH 600
#define MAX_FOLDED_NAMES 8
#define MAX_FOLDED_NAME_LENGTH 56

/* The content of a canvas's tooltip, made once since the pointer asks for it at every move. */
typedef struct {
  GtkWidget *box;
  GtkLabel *name;
  GtkLabel *location;
  GtkLabel *cells[EMBER_MAX_FACTS][3];
  GtkLabel *note;
  GtkLabel *remark;
} Card;

static GtkLabel *
new_label(float xalign, const char *style)
{
  GtkLabel *label =
      g_object_new(GTK_TYPE_LABEL, "xalign", xalign, "max-width-chars", MAX_WIDTH_CHARS, NULL);

  gtk_widget_add_css_class(GTK_WIDGET(label), style);
  return label;
}

static Card *
new_card(void)
{
  Card *card = g_new0(Card, 1);
  g_autoptr(PangoAttrList) no_hyphens = pango_attr_list_new();
  GtkWidget *grid =
      g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 2, "margin-top", 4, NULL);

  card->box = g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
  card->name = new_label(0, "heading");
  /* A hyphen would be read as part of the name. */
  pango_attr_list_insert(no_hyphens, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(card->name, no_hyphens);
  g_object_set(card->name, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MAX_NAME_LINES,
               "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  card->location = new_label(0, "dim-label");
  gtk_label_set_ellipsize(card->location, PANGO_ELLIPSIZE_START);
  card->note = new_label(0, "accent");
  g_object_set(card->note, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  card->remark = new_label(0, "dim-label");
  gtk_widget_add_css_class(GTK_WIDGET(card->remark), "caption");
  for (int row = 0; row < EMBER_MAX_FACTS; row++) {
    for (int column = 0; column < 3; column++) {
      card->cells[row][column] = column == 0 ? new_label(0, "dim-label") : new_label(1, "numeric");
      gtk_grid_attach(GTK_GRID(grid), GTK_WIDGET(card->cells[row][column]), column, row, 1, 1);
    }
  }
  gtk_box_append(GTK_BOX(card->box), GTK_WIDGET(card->name));
  gtk_box_append(GTK_BOX(card->box), GTK_WIDGET(card->location));
  gtk_box_append(GTK_BOX(card->box), grid);
  gtk_box_append(GTK_BOX(card->box), GTK_WIDGET(card->note));
  gtk_box_append(GTK_BOX(card->box), GTK_WIDGET(card->remark));
  return card;
}

static void
free_card(gpointer data)
{
  Card *card = data;

  g_object_unref(card->box);
  g_free(card);
}

static Card *
get_card(GtkWidget *canvas)
{
  Card *card = g_object_get_data(G_OBJECT(canvas), "ember-flame-card");

  if (card == NULL) {
    card = new_card();
    g_object_set_data_full(G_OBJECT(canvas), "ember-flame-card", card, free_card);
  }
  return card;
}

static void
show_text(GtkLabel *label, const char *text)
{
  if (!g_str_equal(gtk_label_get_text(label), text))
    gtk_label_set_text(label, text);
  gtk_widget_set_visible(GTK_WIDGET(label), text[0] != '\0');
}

static char *
describe_location(const EmberTree *tree, const EmberTreeNode *node)
{
  const EmberFunctionInfo *function;
  GString *location = g_string_new(NULL);

  if (node->kind != EMBER_NODE_FUNCTION && node->kind != EMBER_NODE_GROUP)
    return g_string_free(location, FALSE);
  function = &ember_tree_get_snapshot(tree)->profile->functions[node->subject];
  g_string_append(location, function->file);
  if (location->len > 0 && function->line > 0)
    g_string_append_printf(location, ":%u", function->line);
  if (function->object[0] != '\0') {
    g_autofree char *object = g_path_get_basename(function->object);

    g_string_append_printf(location, "%s%s", location->len > 0 ? " · " : "", object);
  }
  return g_string_free(location, FALSE);
}

static const char *
get_remark(const EmberTree *tree, const EmberTreeNode *node)
{
  if (node->kind == EMBER_NODE_GROUP)
    return _("Double-click to open this group of library frames");
  if (node->kind == EMBER_NODE_FUNCTION && ember_tree_get_snapshot(tree)->tree_is_estimated)
    return _("Estimated from a call graph");
  return "";
}

static char *
find_note(GtkWidget *canvas, const EmberTree *tree, const EmberBox *box)
{
  const EmberTreeNode *node = ember_tree_get_node(tree, box->node);
  EmberDocument *document =
      ember_view_get_document(EMBER_VIEW(gtk_widget_get_ancestor(canvas, EMBER_TYPE_VIEW)));
  const char *note = NULL;

  if (node->kind == EMBER_NODE_FUNCTION && box->kind != EMBER_BOX_REST &&
      ember_profile_shares_ids(ember_tree_get_snapshot(tree)->profile,
                               ember_document_get_profile(document)))
    note = ember_notebook_get_function_text(ember_document_get_notebook(document), node->subject);
  return ember_cut_text(note != NULL ? note : "", MAX_NAME_LENGTH);
}

static void
show_facts(Card *card, const EmberFact *facts, guint n_facts)
{
  for (guint row = 0; row < EMBER_MAX_FACTS; row++) {
    show_text(card->cells[row][0], row < n_facts ? facts[row].label : "");
    show_text(card->cells[row][1], row < n_facts ? facts[row].value : "");
    show_text(card->cells[row][2], row < n_facts ? facts[row].share : "");
  }
}

static char *
name_fold(const EmberFold *fold)
{
  return g_strdup_printf(ngettext("%'u folded frame", "%'u folded frames", fold->length),
                         fold->length);
}

/* The first frame and the last few, one a line. */
static char *
list_folded(const EmberTree *tree, const EmberFrameStyle *style, const EmberFold *fold)
{
  GString *list = g_string_new(NULL);
  guint32 id = fold->last;

  for (guint i = 1; i <= MIN(fold->length, MAX_FOLDED_NAMES); i++) {
    char buffer[EMBER_LABEL_SIZE];
    const gboolean skips = i == MAX_FOLDED_NAMES && id != fold->first;
    g_autofree char *name =
        ember_cut_text(ember_frame_style_get_label(style, buffer, tree, skips ? fold->first : id),
                       MAX_FOLDED_NAME_LENGTH);

    g_string_prepend(list, skips ? "\n⋮\n" : i > 1 ? "\n" : "");
    g_string_prepend(list, name);
    id = ember_tree_get_node(tree, id)->parent;
  }
  return g_string_free(list, FALSE);
}

static void
show_fold(Card *card, const EmberTree *tree, const EmberFrameStyle *style, const EmberFold *fold)
{
  const EmberTreeNode sum = ember_fold_sum(fold, tree);
  g_autofree char *name = name_fold(fold);
  g_autofree char *frames = list_folded(tree, style, fold);
  EmberFact facts[EMBER_MAX_FACTS];

  show_text(card->name, name);
  show_text(card->location, frames);
  show_facts(card, facts, ember_frame_style_list_facts(style, tree, &sum, 0, facts));
  show_text(card->remark,
            _("They pass their cost on. Click the arrow or press Space to open them."));
}

void
ember_flame_fill_tooltip(GtkWidget *canvas, GtkTooltip *tooltip, const EmberLayout *layout,
                         const EmberFrameStyle *style, const EmberBox *box)
{
  const EmberTreeNode *node = ember_tree_get_node(layout->tree, box->node);
  const gboolean is_rest = box->kind == EMBER_BOX_REST;
  g_autofree char *name =
      ember_cut_text(ember_tree_get_title(layout->tree, box->node), MAX_NAME_LENGTH);
  g_autofree char *location = describe_location(layout->tree, node);
  g_autofree char *note = find_note(canvas, layout->tree, box);
  Card *card = get_card(canvas);
  EmberFact facts[EMBER_MAX_FACTS];

  gtk_tooltip_set_custom(tooltip, card->box);
  show_text(card->note, note);
  if (ember_fold_is_closed(&box->fold)) {
    show_fold(card, layout->tree, style, &box->fold);
    return;
  }
  show_text(card->name, is_rest ? _("Frames too small to show") : name);
  show_text(card->location, is_rest ? _("Zoom in to see them") : location);
  show_facts(card, facts,
             is_rest ? 0 : ember_frame_style_list_facts(style, layout->tree, node, 0, facts));
  show_text(card->remark, is_rest ? "" : get_remark(layout->tree, node));
}

void
ember_flame_announce(GtkWidget *canvas, const EmberLayout *layout, const EmberFrameStyle *style,
                     guint32 node)
{
  g_autoptr(GString) label = g_string_new(
      layout != NULL && layout->kind == EMBER_LAYOUT_TREEMAP ? _("Treemap") : _("Flame Graph"));

  if (layout != NULL && node != EMBER_NONE) {
    g_autofree char *name =
        ember_cut_text(ember_tree_get_title(layout->tree, node), MAX_NAME_LENGTH);
    EmberFact facts[EMBER_MAX_FACTS];
    const guint n_facts = ember_frame_style_list_facts(
        style, layout->tree, ember_tree_get_node(layout->tree, node), EMBER_COST_SHORT, facts);
    const EmberBox *box = ember_layout_find(layout, node);
    g_autofree char *fold =
        box != NULL && ember_fold_is_closed(&box->fold) ? name_fold(&box->fold) : NULL;

    g_string_append_printf(label, ": %s", name);
    if (fold != NULL)
      g_string_append_printf(label, ", %s", fold);
    for (guint i = 0; i < n_facts; i++)
      g_string_append_printf(label, ", %s %s", facts[i].label,
                             facts[i].share[0] != '\0' ? facts[i].share : facts[i].value);
  }
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(canvas), GTK_ACCESSIBLE_PROPERTY_LABEL, label->str,
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _("The arrow keys move between frames. Enter zooms in, and Backspace zooms out. "
        "Space opens and closes folded frames."),
      -1);
}
