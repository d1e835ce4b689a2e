#include "ember-tabs.h"

#include "ember-overflow-row.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberTabs {
  AdwBin parent_instance;

  EmberOverflowRow *row;
  GSimpleAction *action; /* its state is the name of the page on show */
  GtkStack *stack;
  GListModel *pages;
  GPtrArray *tabs;   /* in the order of the pages */
  GHashTable *spare; /* the names of the pages that only the menu offers */
};

enum {
  PROP_STACK = 1,
  PROP_LABEL,
};

G_DEFINE_FINAL_TYPE(EmberTabs, ember_tabs, ADW_TYPE_BIN)

static void
choose_tabs(EmberTabs *self)
{
  gboolean has_more = FALSE;

  for (guint i = 0; i < MIN(self->tabs->len, g_list_model_get_n_items(self->pages)); i++) {
    g_autoptr(GObject) item = g_list_model_get_item(self->pages, i);
    GtkStackPage *page = GTK_STACK_PAGE(item);
    const gboolean is_left_out =
        g_hash_table_contains(self->spare, gtk_stack_page_get_name(page)) &&
        gtk_stack_get_visible_child(self->stack) != gtk_stack_page_get_child(page);

    gtk_widget_set_visible(self->tabs->pdata[i], gtk_stack_page_get_visible(page) && !is_left_out);
    has_more |= gtk_stack_page_get_visible(page) && is_left_out;
  }
  ember_overflow_row_set_has_more(self->row, has_more);
}

void
ember_tabs_set_spare(EmberTabs *self, const char *name, gboolean is_spare)
{
  g_return_if_fail(EMBER_IS_TABS(self));

  if (is_spare)
    g_hash_table_add(self->spare, g_strdup(name));
  else
    g_hash_table_remove(self->spare, name);
  choose_tabs(self);
}

const char *
ember_tabs_get_name(EmberTabs *self, guint index)
{
  g_return_val_if_fail(EMBER_IS_TABS(self), NULL);

  for (guint i = 0; i < self->tabs->len; i++) {
    if (gtk_widget_get_visible(self->tabs->pdata[i]) && index-- == 0)
      return g_variant_get_string(gtk_actionable_get_action_target_value(self->tabs->pdata[i]),
                                  NULL);
  }
  return NULL;
}

static void
on_tab_toggled(GtkToggleButton *tab, EmberTabs *self)
{
  const gboolean active = gtk_toggle_button_get_active(tab);

  gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED, active, -1);
  if (active)
    ember_overflow_row_keep(self->row, GTK_WIDGET(tab));
}

static void
add_tab(EmberTabs *self, GtkStackPage *page)
{
  GtkWidget *tab =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB, "label",
                   gtk_stack_page_get_title(page), "focus-on-click", FALSE, NULL);

  gtk_accessible_update_relation(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_RELATION_CONTROLS, page, NULL,
                                 -1);
  gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED, FALSE, -1);
  g_signal_connect_object(page, "notify::visible", G_CALLBACK(choose_tabs), self,
                          G_CONNECT_SWAPPED);
  g_ptr_array_add(self->tabs, tab);
  g_signal_connect(tab, "toggled", G_CALLBACK(on_tab_toggled), self);
  ember_overflow_row_append(self->row, tab);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(tab), "s", gtk_stack_page_get_name(page));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(tab), "tabs.show");
}

static void
on_pages_changed(EmberTabs *self, guint position, guint removed, guint added)
{
  for (guint i = position; i < position + added; i++) {
    g_autoptr(GObject) page = g_list_model_get_item(self->pages, i);

    add_tab(self, GTK_STACK_PAGE(page));
  }
}

static void
follow_stack(EmberTabs *self)
{
  const char *name = gtk_stack_get_visible_child_name(self->stack);

  if (name == NULL)
    return;
  g_simple_action_set_state(self->action, g_variant_new_string(name));
  choose_tabs(self);
}

static void
show_page(EmberTabs *self, GVariant *name)
{
  gtk_stack_set_visible_child_name(self->stack, g_variant_get_string(name, NULL));
}

static void
list_pages(GtkMenuButton *button, gpointer data)
{
  EmberTabs *self = data;
  g_autoptr(GMenu) menu = g_menu_new();

  for (guint i = 0; i < g_list_model_get_n_items(self->pages); i++) {
    g_autoptr(GObject) item = g_list_model_get_item(self->pages, i);
    GtkStackPage *page = GTK_STACK_PAGE(item);

    if (gtk_stack_page_get_visible(page))
      ember_menu_append(menu, gtk_stack_page_get_title(page), "tabs.show",
                        g_variant_new_string(gtk_stack_page_get_name(page)));
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void
set_stack(EmberTabs *self, GtkStack *stack)
{
  self->stack = stack;
  self->pages = G_LIST_MODEL(gtk_stack_get_pages(stack));
  g_signal_connect_object(self->pages, "items-changed", G_CALLBACK(on_pages_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(stack, "notify::visible-child", G_CALLBACK(follow_stack), self,
                          G_CONNECT_SWAPPED);
}

static void
ember_tabs_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberTabs *self = EMBER_TABS(object);

  if (id == PROP_STACK)
    set_stack(self, g_value_get_object(value));
  else if (id == PROP_LABEL)
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   g_value_get_string(value), -1);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_tabs_finalize(GObject *object)
{
  g_clear_object(&EMBER_TABS(object)->pages);
  g_clear_object(&EMBER_TABS(object)->action);
  g_ptr_array_unref(EMBER_TABS(object)->tabs);
  g_hash_table_unref(EMBER_TABS(object)->spare);
  G_OBJECT_CLASS(ember_tabs_parent_class)->finalize(object);
}

static void
ember_tabs_class_init(EmberTabsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ember_tabs_set_property;
  object_class->finalize = ember_tabs_finalize;
  g_object_class_install_property(object_class, PROP_STACK,
                                  g_param_spec_object("stack", NULL, NULL, GTK_TYPE_STACK, flags));
  g_object_class_install_property(object_class, PROP_LABEL,
                                  g_param_spec_string("label", NULL, NULL, NULL, flags));
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "embertabs");
}

static void
ember_tabs_init(EmberTabs *self)
{
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  self->tabs = g_ptr_array_new();
  self->spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->action =
      g_simple_action_new_stateful("show", G_VARIANT_TYPE_STRING, g_variant_new_string(""));
  g_signal_connect_swapped(self->action, "activate", G_CALLBACK(show_page), self);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(self->action));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "tabs", G_ACTION_GROUP(actions));

  self->row = g_object_new(EMBER_TYPE_OVERFLOW_ROW, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB_LIST,
                           "valign", GTK_ALIGN_CENTER, NULL);
  ember_overflow_row_set_menu(self->row, _("All Tabs"), list_pages, self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->row));
}
