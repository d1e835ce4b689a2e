#include "ember-function-menu.h"

#include "ember-document-edits.h"

#include <glib/gi18n.h>

static const struct {
  EmberFilterKind kind;
  const char *label;
} filter_items[] = {
  { EMBER_FILTER_FOCUS, N_("_Focus: Keep Only Its Stacks") },
  { EMBER_FILTER_HIDE, N_("_Hide: Merge Into the Caller") },
  { EMBER_FILTER_FOLD, N_("F_old: Merge With All Below") },
  { EMBER_FILTER_DROP, N_("_Drop: Remove Its Stacks") },
};

static void
add_filter(GSimpleAction *action, GVariant *parameter, gpointer document)
{
  g_autoptr(EmberFilter) filter = NULL;
  const char *text;
  guint32 kind;
  guint32 field;

  g_variant_get(parameter, "(uu&s)", &kind, &field, &text);
  filter = ember_filter_new_exact(kind, field, text);
  if (ember_document_get_state(document) == EMBER_DOCUMENT_READY)
    ember_document_add_filter(document, filter);
}

static void
copy_text(GSimpleAction *action, GVariant *parameter, gpointer document)
{
  gdk_clipboard_set_text(gdk_display_get_clipboard(gdk_display_get_default()),
                         g_variant_get_string(parameter, NULL));
}

/* What a function's menu is about. It lasts as long as the popover's action. */
typedef struct {
  GtkWidget *popover;
  EmberDocument *document;
  guint32 function;
} Subject;

static void
free_subject(gpointer subject, GClosure *closure)
{
  g_free(subject);
}

static void
show_in_view(GSimpleAction *action, GVariant *page, const Subject *subject)
{
  ember_selection_reveal(ember_document_get_selection(subject->document), subject->function,
                         EMBER_NO_SPAN);
  gtk_widget_activate_action_variant(gtk_widget_get_parent(subject->popover), "win.page", page);
}

static void
write_note(GSimpleAction *action, GVariant *parameter, const Subject *subject)
{
  ember_selection_set_function(ember_document_get_selection(subject->document), subject->function);
  gtk_widget_activate_action(gtk_widget_get_parent(subject->popover), "win.note-selection", NULL);
}

/* In another profile, the id is that of another function. */
static void
on_document_changed(GSimpleAction *action, EmberChanges changes)
{
  if (changes & EMBER_CHANGED_PROFILE)
    g_simple_action_set_enabled(action, FALSE);
}

static void
add_subject_action(GSimpleActionGroup *actions, const char *name, const GVariantType *parameter,
                   GCallback activate, const Subject *subject)
{
  g_autoptr(GSimpleAction) action = g_simple_action_new(name, parameter);

  g_signal_connect_data(action, "activate", activate, g_memdup2(subject, sizeof *subject),
                        free_subject, 0);
  g_signal_connect_object(subject->document, "changed", G_CALLBACK(on_document_changed), action,
                          G_CONNECT_SWAPPED);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(action));
}

static void
append_views(GMenu *menu, const EmberProfile *profile, const EmberFunctionInfo *function)
{
  if (*function->file != '\0' || (profile->features & (EMBER_HAS_LINES | EMBER_HAS_ADDRESSES)))
    g_menu_append(menu, _("Show Sou_rce"), "function.show::source");
  if (profile->features & EMBER_HAS_ADDRESSES)
    g_menu_append(menu, _("Show _Machine Code"), "function.show::machine-code");
  g_menu_append(menu, _("Show in Flame _Graph"), "function.show::flame-graph");
}

static void
append_filters(GMenu *menu, EmberField field, const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS(filter_items); i++)
    ember_menu_append(menu, _(filter_items[i].label), "function.filter",
                      g_variant_new("(uus)", filter_items[i].kind, field, text));
}

static void
append_field_items(GMenu *menu, EmberField field, const char *path)
{
  append_filters(ember_menu_append_section(menu, NULL), field, path);
  ember_menu_append(ember_menu_append_section(menu, NULL), _("_Copy Path"), "function.copy",
                    g_variant_new_string(path));
}

static void
append_field_submenu(GMenu *menu, EmberField field, const char *path)
{
  g_autoptr(GMenu) submenu = NULL;
  g_autofree char *base = NULL;
  g_autofree char *name = NULL;
  g_autofree char *label = NULL;

  if (*path == '\0')
    return;
  submenu = g_menu_new();
  base = g_path_get_basename(path);
  name = ember_menu_label(base);
  /* Translators: an object is a program or a shared library. */
  label = g_strdup_printf(field == EMBER_FIELD_OBJECT ? _("Object “%s”") : _("File “%s”"), name);
  append_field_items(submenu, field, path);
  g_menu_append_submenu(menu, label, G_MENU_MODEL(submenu));
}

static GtkWidget *
make_popover(EmberDocument *document, GMenu *menu, guint32 function)
{
  static const GActionEntry entries[] = {
    { "filter", add_filter, "(uus)" },
    { "copy", copy_text, "s" },
  };
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));

  if (function != EMBER_NONE) {
    const Subject subject = { popover, document, function };

    add_subject_action(actions, "show", G_VARIANT_TYPE_STRING, G_CALLBACK(show_in_view), &subject);
    add_subject_action(actions, "note", NULL, G_CALLBACK(write_note), &subject);
  }
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), document);
  gtk_widget_insert_action_group(popover, "function", G_ACTION_GROUP(actions));
  return popover;
}

GtkWidget *
ember_function_menu_new(EmberDocument *document, guint32 function, const char *stack,
                        GMenuModel *extra)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  const EmberFunctionInfo *info = &ember_document_get_profile(document)->functions[function];
  g_autoptr(GMenu) menu = g_menu_new();
  GMenu *section;

  if (extra != NULL)
    g_menu_append_section(menu, NULL, extra);
  append_filters(ember_menu_append_section(menu, NULL), EMBER_FIELD_NAME, info->name);
  append_views(ember_menu_append_section(menu, NULL), ember_document_get_profile(document), info);

  section = ember_menu_append_section(menu, NULL);
  append_field_submenu(section, EMBER_FIELD_FILE, info->file);
  append_field_submenu(section, EMBER_FIELD_OBJECT, info->object);

  section = ember_menu_append_section(menu, NULL);
  g_menu_append(section,
                ember_notebook_get_function_text(ember_document_get_notebook(document), function) !=
                        NULL
                    ? _("Edit _Note…")
                    : _("Add _Note…"),
                "function.note");
  ember_menu_append(section, _("_Copy Name"), "function.copy", g_variant_new_string(info->name));
  if (stack != NULL)
    ember_menu_append(section, _("Copy _Stack"), "function.copy", g_variant_new_string(stack));
  return make_popover(document, menu, function);
}

GtkWidget *
ember_field_menu_new(EmberDocument *document, EmberField field, const char *text)
{
  g_autoptr(GMenu) menu = g_menu_new();

  append_field_items(menu, field, text);
  return make_popover(document, menu, EMBER_NONE);
}
