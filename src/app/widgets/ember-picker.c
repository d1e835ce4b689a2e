#include "ember-picker.h"

#include "ember-tooltip-text.h"
#include "ember-widgets.h"

/* With more items than this in one menu or submenu, it would be higher than a small screen. */
#define MAX_MENU_ITEMS 30

/* Attributes that the picker adds to its copies of the items. */
#define HEADING "heading"
#define SEARCH_TEXT "search-text"

struct _EmberPicker {
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkListView *list;
  GtkWidget *no_match;

  GListStore *items; /* GMenuItem */
  GtkFilter *filter;
  GtkSingleSelection *matches;
  GStrv words; /* that an item must all have, in folded case */
};

G_DEFINE_FINAL_TYPE(EmberPicker, ember_picker, GTK_TYPE_POPOVER)

/* It lasts as long as @item. An attribute that is missing is "". */
static const char *
get_attribute(GMenuItem *item, const char *name)
{
  const char *text = "";

  g_menu_item_get_attribute(item, name, "&s", &text);
  return text;
}

/* Listing the items. These recurse on the nesting of a menu, which the program decides. */

static char *
remove_mnemonic(const char *label)
{
  GString *text = g_string_new(NULL);

  for (const char *c = label; *c != '\0'; c++) {
    if (*c == '_' && c[1] != '\0')
      c++;
    g_string_append_c(text, *c);
  }
  return g_string_free(text, FALSE);
}

static void
add_item(GPtrArray *items, GMenuItem *item, const char *label, const char *heading)
{
  g_autofree char *all =
      g_strjoin(" ", label, get_attribute(item, EMBER_MENU_ATTRIBUTE_DETAIL), heading, NULL);
  g_autofree char *folded = g_utf8_casefold(all, -1);

  g_menu_item_set_label(item, label);
  g_menu_item_set_attribute(item, HEADING, "s", heading);
  g_menu_item_set_attribute(item, SEARCH_TEXT, "s", folded);
  g_ptr_array_add(items, g_object_ref(item));
}

/* The items of submenus come last, as they are a step further away in a menu too. */
static void
add_items(GPtrArray *items, GMenuModel *menu, const char *heading,
          gboolean is_in_submenu) /* NOLINT(misc-no-recursion) */
{
  g_autoptr(GPtrArray) later = g_ptr_array_new_with_free_func(g_object_unref);

  for (int i = 0; i < g_menu_model_get_n_items(menu); i++) {
    g_autoptr(GMenuItem) item = g_menu_item_new_from_model(menu, i);
    g_autoptr(GMenuModel) section = g_menu_item_get_link(item, G_MENU_LINK_SECTION);
    g_autoptr(GMenuModel) submenu = g_menu_item_get_link(item, G_MENU_LINK_SUBMENU);
    g_autofree char *label = remove_mnemonic(get_attribute(item, G_MENU_ATTRIBUTE_LABEL));

    if (submenu != NULL)
      add_items(later, submenu, label, TRUE);
    else if (section != NULL)
      add_items(items, section, is_in_submenu ? heading : label, is_in_submenu);
    else
      add_item(items, item, label, heading);
  }
  g_ptr_array_extend_and_steal(items, g_steal_pointer(&later));
}

/* The items that are on screen together: those of @menu and its sections, or of a submenu. */
static int
count_longest(GMenuModel *menu) /* NOLINT(misc-no-recursion) */
{
  int length = 0;
  int longest = 0;

  for (int i = 0; i < g_menu_model_get_n_items(menu) && length <= MAX_MENU_ITEMS; i++) {
    g_autoptr(GMenuModel) section = g_menu_model_get_item_link(menu, i, G_MENU_LINK_SECTION);
    g_autoptr(GMenuModel) submenu = g_menu_model_get_item_link(menu, i, G_MENU_LINK_SUBMENU);
    const int below = submenu != NULL ? count_longest(submenu) : 0;

    length += section != NULL ? count_longest(section) : 1;
    longest = MAX(longest, below);
  }
  return MAX(length, longest);
}

/* The rows. */

static void
set_up_row(EmberPicker *self, GtkListItem *row)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);

  /* The check button only shows the action's state. A click activates the row. */
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "focusable",
                                            FALSE, NULL));
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                            "single-line-mode", TRUE, NULL));
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START,
                              "single-line-mode", TRUE, "hexpand", TRUE, "xalign", 1.0F,
                              "css-classes", (const char *[]){ "dim-label", NULL }, NULL));
  gtk_list_item_set_child(row, box);
}

static void
bind_row(EmberPicker *self, GtkListItem *row)
{
  GMenuItem *item = gtk_list_item_get_item(row);
  GtkWidget *box = gtk_list_item_get_child(row);
  GtkWidget *check = gtk_widget_get_first_child(box);
  const char *detail = get_attribute(item, EMBER_MENU_ATTRIBUTE_DETAIL);
  g_autoptr(GVariant) target = g_menu_item_get_attribute_value(item, G_MENU_ATTRIBUTE_TARGET, NULL);

  gtk_actionable_set_action_name(GTK_ACTIONABLE(check), NULL);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(check), target);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(check),
                                 get_attribute(item, G_MENU_ATTRIBUTE_ACTION));
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(check)),
                     get_attribute(item, G_MENU_ATTRIBUTE_LABEL));
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(box)),
                     *detail != '\0' ? detail : get_attribute(item, HEADING));
  ember_set_tooltip(box, *detail != '\0' ? detail : NULL);
}

static void
on_row_activated(EmberPicker *self, guint position)
{
  g_autoptr(GMenuItem) item = g_list_model_get_item(G_LIST_MODEL(self->matches), position);

  if (item == NULL)
    return;

  g_autoptr(GVariant) target = g_menu_item_get_attribute_value(item, G_MENU_ATTRIBUTE_TARGET, NULL);

  gtk_popover_popdown(GTK_POPOVER(self));
  gtk_widget_activate_action_variant(GTK_WIDGET(self), get_attribute(item, G_MENU_ATTRIBUTE_ACTION),
                                     target);
}

/* Searching. */

static gboolean
matches_search(gpointer item, gpointer data)
{
  const EmberPicker *self = data;

  for (GStrv word = self->words; word != NULL && *word != NULL; word++) {
    if (strstr(get_attribute(item, SEARCH_TEXT), *word) == NULL)
      return FALSE;
  }
  return TRUE;
}

static void
on_search_changed(EmberPicker *self)
{
  g_autofree char *folded = g_utf8_casefold(gtk_editable_get_text(self->search), -1);

  g_strfreev(self->words);
  self->words = g_strsplit(folded, " ", -1);
  gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);

  const gboolean has_match = g_list_model_get_n_items(G_LIST_MODEL(self->matches)) > 0;

  gtk_widget_set_visible(self->no_match, !has_match);
  if (has_match) {
    gtk_single_selection_set_selected(self->matches, 0);
    gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", 0);
  }
}

static void
on_search_activated(EmberPicker *self)
{
  on_row_activated(self, gtk_single_selection_get_selected(self->matches));
}

/* The type. */

static void
ember_picker_dispose(GObject *object)
{
  EmberPicker *self = EMBER_PICKER(object);

  G_OBJECT_CLASS(ember_picker_parent_class)->dispose(object);
  g_clear_object(&self->matches);
  g_clear_pointer(&self->words, g_strfreev);
}

static void
ember_picker_class_init(EmberPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_picker_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-picker.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberPicker, search);
  gtk_widget_class_bind_template_child(widget_class, EmberPicker, list);
  gtk_widget_class_bind_template_child(widget_class, EmberPicker, no_match);
  gtk_widget_class_bind_template_callback(widget_class, set_up_row);
  gtk_widget_class_bind_template_callback(widget_class, bind_row);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void
ember_picker_init(EmberPicker *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  /* Each model takes the one that it wraps. */
  self->items = g_list_store_new(G_TYPE_MENU_ITEM);
  self->filter = GTK_FILTER(gtk_custom_filter_new(matches_search, self, NULL));
  self->matches = gtk_single_selection_new(
      G_LIST_MODEL(gtk_filter_list_model_new(G_LIST_MODEL(self->items), self->filter)));
  gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(self->matches));
  gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(self->search), GTK_WIDGET(self->list));
}

void
ember_menu_button_set_choices(GtkMenuButton *button, GMenuModel *menu)
{
  g_return_if_fail(GTK_IS_MENU_BUTTON(button));
  g_return_if_fail(menu == NULL || G_IS_MENU_MODEL(menu));

  if (menu == NULL || count_longest(menu) <= MAX_MENU_ITEMS) {
    gtk_menu_button_set_menu_model(button, menu);
    return;
  }

  EmberPicker *picker = g_object_new(EMBER_TYPE_PICKER, NULL);
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);

  add_items(items, menu, "", FALSE);
  gtk_menu_button_set_popover(button, GTK_WIDGET(picker));
  g_list_store_splice(picker->items, 0, 0, items->pdata, items->len);
}
