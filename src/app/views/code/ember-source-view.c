#include "ember-source-view.h"

#include "ember-picker.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberSourceView {
  EmberCodeView parent_instance;

  GtkMenuButton *file_button;
  GtkLabel *file_label;
  GSimpleAction *file_action; /* its state is the number of the file on show */
};

G_DEFINE_FINAL_TYPE(EmberSourceView, ember_source_view, EMBER_TYPE_CODE_VIEW)

static const EmberListing *
get_listing(EmberSourceView *self)
{
  return ember_listing_view_get_listing(ember_code_view_get_listing_view(EMBER_CODE_VIEW(self)));
}

static char *
get_short_name(const char *path)
{
  return *path != '\0' ? g_path_get_basename(path) : g_strdup(_("(no file recorded)"));
}

static GMenuModel *
create_file_menu(const EmberAnnotation *annotation)
{
  const gint64 whole = annotation->snapshot->costs[annotation->function].inclusive;
  GMenu *menu = g_menu_new();

  for (guint32 i = 0; i < annotation->n_files; i++) {
    const EmberAnnotatedFile *file = &annotation->files[i];
    g_autofree char *name = get_short_name(file->path);
    g_autofree char *safe_name = ember_menu_label(name);
    g_autofree char *label = NULL;
    g_autoptr(GMenuItem) item = g_menu_item_new(NULL, NULL);
    char share[EMBER_COST_TEXT_SIZE];

    ember_percent_text(share, MIN(file->inclusive, whole), whole, EMBER_COST_SHORT);
    label = g_strdup_printf("%s · %s", safe_name, share);
    g_menu_item_set_label(item, label);
    g_menu_item_set_action_and_target(item, "source.file", "u", i);
    g_menu_item_set_attribute(item, EMBER_MENU_ATTRIBUTE_DETAIL, "s", file->path);
    g_menu_append_item(menu, item);
  }
  return G_MENU_MODEL(menu);
}

/* Only when it is opened, as the view changes with every selection. */
static void
offer_files(GtkMenuButton *button, gpointer data)
{
  const EmberListing *listing = get_listing(data);
  g_autoptr(GMenuModel) menu =
      listing != NULL ? create_file_menu(listing->annotation) : G_MENU_MODEL(g_menu_new());

  ember_menu_button_set_choices(button, menu);
}

static void
show_files(EmberSourceView *self, const EmberListing *listing)
{
  const EmberAnnotation *annotation = listing->annotation;
  const guint32 others = MAX(annotation->n_files, 1) - 1;
  g_autofree char *name = get_short_name(listing->file);
  g_autofree char *path = listing->source != NULL ? g_filename_display_name(listing->source->path)
                                                  : g_strdup(listing->file);
  g_autofree char *label =
      /* Translators: a file's name, and how many other files hold code of the same function. */
      others > 0 ? g_strdup_printf(ngettext("%s and %u more file", "%s and %u more files", others),
                                   name, others)
                 : g_strdup(name);

  gtk_label_set_label(self->file_label, label);
  ember_set_tooltip(self->file_button, path);
  /* An open menu has the files of the listing before. */
  gtk_menu_button_popdown(self->file_button);
  gtk_menu_button_set_always_show_arrow(self->file_button, others > 0);
  for (guint32 i = 0; i < annotation->n_files; i++) {
    if (annotation->files[i].path == listing->file)
      g_simple_action_set_state(self->file_action, g_variant_new_uint32(i));
  }
}

static void
on_file_chosen(EmberSourceView *self, GVariant *number)
{
  const EmberListing *listing = get_listing(self);
  const guint32 file = g_variant_get_uint32(number);

  if (listing != NULL && file < listing->annotation->n_files)
    ember_code_view_go_to(EMBER_CODE_VIEW(self),
                          (EmberPosition){ listing->annotation->files[file].path });
}

static void
on_read(gpointer owner, gpointer result, const GError *error)
{
  if (result == NULL)
    return;
  ember_code_view_show(owner, result, FALSE);
  if (get_listing(owner) != NULL)
    show_files(owner, get_listing(owner));
}

static void
ember_source_view_load(EmberCodeView *view, EmberCodeRequest *request)
{
  static const EmberJobType job = {
    ember_code_read_source,
    on_read,
    ember_code_request_free,
    ember_code_result_free,
  };

  ember_view_run(EMBER_VIEW(view), &job, request);
}

static void
ember_source_view_explain_nothing(EmberCodeView *code_view)
{
  EmberView *view = EMBER_VIEW(code_view);
  const EmberFeatures features =
      ember_document_get_profile(ember_view_get_document(view))->features;

  if (features & EMBER_HAS_ADDRESSES && !(features & EMBER_HAS_LINES)) {
    ember_view_show_empty(view, "text-x-generic-symbolic", _("No Source Lines for This Function"),
                          _("The profile has only addresses. Their lines come from the program or "
                            "library, which was not found or has no debug information. Locate it "
                            "under Machine Code, or build it with -g and record again."),
                          NULL);
  } else if (features & EMBER_HAS_LINES) {
    ember_view_show_lack(view, "text-x-generic-symbolic", _("No Source Lines for This Function"),
                         EMBER_LACKS_FUNCTION_LINES);
  } else {
    ember_view_show_lack(view, "text-x-generic-symbolic", _("No Source Lines in This Profile"),
                         EMBER_LACKS_LINES);
  }
}

static void
ember_source_view_class_init(EmberSourceViewClass *klass)
{
  EMBER_CODE_VIEW_CLASS(klass)->load = ember_source_view_load;
  EMBER_CODE_VIEW_CLASS(klass)->explain_nothing = ember_source_view_explain_nothing;
}

static void
ember_source_view_init(EmberSourceView *self)
{
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful("file", G_VARIANT_TYPE_UINT32, g_variant_new_uint32(0));

  self->file_action = action;
  g_signal_connect_swapped(action, "change-state", G_CALLBACK(on_file_chosen), self);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(action));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "source", G_ACTION_GROUP(actions));

  self->file_label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->file_button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "child", self->file_label, "has-frame", FALSE, NULL);
  gtk_menu_button_set_create_popup_func(self->file_button, offer_files, self, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->file_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Source File"), -1);
  ember_code_view_set_up(EMBER_CODE_VIEW(self), _("Source"), GTK_WIDGET(self->file_button), NULL);
}
