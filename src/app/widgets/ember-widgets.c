#include "ember-widgets.h"

#define MAX_LABEL_CHARACTERS 48

void
ember_widget_set_name(GtkWidget *widget, const char *name)
{
  gtk_widget_set_tooltip_text(widget, name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
ember_show_entry_error(GtkWidget *entry, GtkLabel *label, const GError *error)
{
  if (error != NULL)
    gtk_widget_add_css_class(entry, "error");
  else
    gtk_widget_remove_css_class(entry, "error");
  gtk_label_set_text(label, error != NULL ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(label), error != NULL);
}

void
ember_menu_append(GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);

  g_menu_item_set_action_and_target_value(item, action, target);
  g_menu_append_item(menu, item);
}

GMenu *
ember_menu_append_section(GMenu *menu, const char *label)
{
  g_autoptr(GMenu) section = g_menu_new();

  g_menu_append_section(menu, label, G_MENU_MODEL(section));
  return section;
}

char *
ember_cut_text(const char *text, guint length)
{
  const char *end = text;

  for (guint i = 0; i < length && *end != '\0'; i++)
    end = g_utf8_next_char(end);
  return g_strdup_printf("%.*s%s", (int) (end - text), text, *end != '\0' ? "…" : "");
}

char *
ember_menu_label(const char *text)
{
  g_autofree char *cut = ember_cut_text(text, MAX_LABEL_CHARACTERS);
  GString *label = g_string_new(cut);

  g_string_replace(label, "_", "__", 0);
  return g_string_free(label, FALSE);
}

void
ember_show_toast(GtkWidget *widget, const char *format, ...)
{
  g_autofree char *text = NULL;
  GtkRoot *root = gtk_widget_get_root(widget);
  va_list arguments;

  va_start(arguments, format);
  text = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  /* From a dialog, the toast goes to the window below it. */
  while (root != NULL && !gtk_widget_activate_action(GTK_WIDGET(root), "win.toast", "s", text))
    root = GTK_IS_WINDOW(root) ? (GtkRoot *) gtk_window_get_transient_for(GTK_WINDOW(root)) : NULL;
}

gboolean
ember_focus_content(GtkWidget *pane)
{
  return gtk_widget_get_focus_child(pane) != NULL ||
         gtk_widget_child_focus(pane, GTK_DIR_TAB_BACKWARD);
}

void
ember_let_labels_shrink(GtkWidget *toolbar)
{
  g_autoptr(GPtrArray) pending = g_ptr_array_new();

  g_ptr_array_add(pending, toolbar);
  for (guint i = 0; i < pending->len; i++) {
    if (GTK_IS_LABEL(pending->pdata[i]))
      gtk_label_set_ellipsize(pending->pdata[i], PANGO_ELLIPSIZE_END);
    for (GtkWidget *child = gtk_widget_get_first_child(pending->pdata[i]); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
      if (!GTK_IS_POPOVER(child))
        g_ptr_array_add(pending, child);
    }
  }
}
