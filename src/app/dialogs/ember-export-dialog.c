#include "ember-export-dialog.h"

#include "ember-chooser.h"
#include "ember-export-preview.h"
#include "ember-export.h"
#include "ember-file-finder.h"
#include "ember-notice.h"
#include "ember-settings.h"
#include "ember-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define PREVIEW_WIDTH 1200
#define PREVIEW_HEIGHT 8000
#define MIN_DEFAULT_WIDTH 1200.0

struct _EmberExportDialog {
  AdwWindow parent_instance;

  GtkSpinner *spinner;
  GtkStack *stage;
  EmberExportPreview *preview;
  GtkLabel *size;
  EmberNotice *notice;
  GtkWidget *choices;
  AdwComboRow *format;
  GtkWidget *picture_choices;
  GtkEditable *title;
  GtkEditable *subtitle;
  GtkWidget *width_row;
  GtkSpinButton *width;
  GtkWidget *depth_row;
  GtkSpinButton *depth;
  GtkWidget *min_width_row;
  GtkSpinButton *min_width;
  GtkSwitch *dark;
  GtkWidget *double_row;
  GtkSwitch *doubled;
  GtkSwitch *full_command;
  GtkLabel *failure;

  EmberSymbolOptions symbols;
  EmberSnapshot *snapshot;
  EmberPicture *picture;
  char *name; /* of the document */
  GArray *targets;

  GBytes *svg;    /* for the choices as they are; NULL while it is being written */
  gboolean stale; /* the choices have changed since the running job began */
  int svg_width;  /* these two are those of the preview on show */
  int svg_height;
  char *no_preview; /* why the last drawing failed, or NULL */
  GCancellable *picture_job;
  GCancellable *saving_job;
  GCancellable *positions_wait; /* NULL once the snapshot has its costs by line */
  char *pending_path;           /* where to save then, or NULL */
};

G_DEFINE_FINAL_TYPE(EmberExportDialog, ember_export_dialog, ADW_TYPE_WINDOW)

static const EmberExportTarget *
get_target(EmberExportDialog *self)
{
  return &g_array_index(self->targets, EmberExportTarget, adw_combo_row_get_selected(self->format));
}

static int
get_scale(EmberExportDialog *self)
{
  return get_target(self)->image == EMBER_PICTURE_PNG && gtk_switch_get_active(self->doubled) ? 2
                                                                                              : 1;
}

static char *
describe_size(EmberExportDialog *self)
{
  g_autofree char *bytes = NULL;
  g_autofree char *size = NULL;

  if (self->svg == NULL || self->picture_job != NULL)
    return g_strdup(_("Drawing…"));
  bytes = g_format_size(g_bytes_get_size(self->svg));
  if (get_target(self)->image == EMBER_PICTURE_SVG)
    /* Translators: the width and height of a picture, and the size of its file. */
    size = g_strdup_printf(_("%d × %d pixels, %s"), self->svg_width, self->svg_height, bytes);
  else
    size = g_strdup_printf(_("%d × %d pixels"), self->svg_width * get_scale(self),
                           self->svg_height * get_scale(self));
  return g_strjoin("\n", size,
                   ember_export_preview_is_cut(self->preview)
                       ? _("The preview shows only the top. The file has all of it.")
                       : NULL,
                   NULL);
}

static void
explain_data(EmberExportDialog *self, const EmberExportTarget *target)
{
  g_auto(GStrv) losses =
      ember_data_export_list_notes(&(EmberDataExport){ self->snapshot, target->writer });
  g_autofree char *lost = g_strjoinv("\n", losses);
  g_autofree char *description = g_strconcat(
      _("The file gets the active parts, with the time range and the filters applied."), "\n\n",
      lost[0] != '\0' ? lost : _("This format holds all that the profile has."), NULL);

  ember_notice_set(self->notice, "document-save-symbolic", target->title, description, NULL);
}

static void
show_state(EmberExportDialog *self)
{
  const EmberExportTarget *target = get_target(self);
  const gboolean is_picture = target->writer == NULL;
  const gboolean is_saving = self->saving_job != NULL || self->pending_path != NULL;
  g_autofree char *size = describe_size(self);

  if (!is_picture)
    explain_data(self, target);
  else if (self->no_preview != NULL)
    ember_notice_set(self->notice, "dialog-warning-symbolic", _("No Preview"), self->no_preview,
                     NULL);
  gtk_stack_set_visible_child_name(self->stage,
                                   is_picture && self->no_preview == NULL ? "picture" : "notice");
  gtk_label_set_text(self->size, size);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.choose-file", !is_saving);
  gtk_widget_set_sensitive(self->choices, !is_saving);
  gtk_spinner_set_spinning(self->spinner, is_saving || (is_picture && self->picture_job != NULL));
}

static void
show_failure(EmberExportDialog *self, const GError *error)
{
  gtk_label_set_text(self->failure, error != NULL ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->failure), error != NULL);
}

static EmberPictureRequest *
picture_request_choices(EmberExportDialog *self, EmberPictureFormat format)
{
  const EmberPictureSetup setup = {
    .title = gtk_editable_get_text(self->title),
    .width = gtk_spin_button_get_value(self->width),
    .dark = gtk_switch_get_active(self->dark),
    .full_command = gtk_switch_get_active(self->full_command),
    .subtitle = gtk_editable_get_text(self->subtitle),
    .max_depth = (guint) gtk_spin_button_get_value_as_int(self->depth),
    .min_width = gtk_spin_button_get_value(self->min_width),
    .format = format,
    .scale = get_scale(self),
  };

  return ember_picture_request_new(self->picture, &setup);
}

/* A depth of 0 reads as a word. */
static gboolean
write_depth(GtkSpinButton *depth)
{
  if (gtk_spin_button_get_value_as_int(depth) != 0)
    return FALSE;
  /* Translators: in place of a number, for a picture as tall as what can be seen in it. */
  gtk_editable_set_text(GTK_EDITABLE(depth), C_("depth", "Fit"));
  return TRUE;
}

static int
read_depth(GtkSpinButton *depth, double *value)
{
  *value = (double) g_ascii_strtoull(gtk_editable_get_text(GTK_EDITABLE(depth)), NULL, 10);
  return TRUE;
}

/* The preview: first the SVG, and then its slower picture. librsvg cannot be interrupted, so a
 * change waits for the running job instead of starting one more. */

static void redraw(EmberExportDialog *self);

static gpointer
write_svg(gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberPictureRequest *picture_request = input;

  return ember_picture_write_svg(picture_request->picture, &picture_request->setup, cancellable,
                                 error);
}

static gpointer
paint_preview(gpointer svg, GCancellable *cancellable, GError **error)
{
  return ember_preview_new(svg, PREVIEW_WIDTH, PREVIEW_HEIGHT, error);
}

static void
on_preview_painted(gpointer owner, gpointer result, const GError *error)
{
  EmberExportDialog *self = owner;
  g_autoptr(EmberPreview) preview = result;

  ember_export_preview_set(self->preview, preview);
  self->svg_width = preview != NULL ? preview->width : 0;
  self->svg_height = preview != NULL ? preview->height : 0;
  g_free(self->no_preview);
  self->no_preview = error != NULL ? g_strdup(error->message) : NULL;
  if (self->stale)
    redraw(self);
  show_state(self);
}

static void
on_svg_written(gpointer owner, gpointer result, const GError *error)
{
  static const EmberJobType job = { paint_preview, on_preview_painted,
                                    (GDestroyNotify) g_bytes_unref,
                                    (GDestroyNotify) ember_preview_free };
  EmberExportDialog *self = owner;
  g_autoptr(GBytes) svg = result;

  if (self->stale) {
    redraw(self);
  } else if (svg == NULL) {
    on_preview_painted(self, NULL, error);
  } else {
    self->svg = g_bytes_ref(svg);
    ember_job_start(&self->picture_job, &job, self, g_bytes_ref(svg));
  }
}

static void
redraw(EmberExportDialog *self)
{
  static const EmberJobType job = { write_svg, on_svg_written,
                                    (GDestroyNotify) ember_picture_request_free,
                                    (GDestroyNotify) g_bytes_unref };

  g_clear_pointer(&self->svg, g_bytes_unref);
  self->stale = self->picture_job != NULL;
  /* A preview has the limits of a PDF: any size, but not any number of frames. */
  if (!self->stale)
    ember_job_start(&self->picture_job, &job, self,
                    picture_request_choices(self, EMBER_PICTURE_PDF));
  show_state(self);
}

static void
on_format_changed(EmberExportDialog *self)
{
  const EmberExportTarget *target = get_target(self);

  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->format), target->description);
  gtk_widget_set_visible(self->picture_choices, target->writer == NULL);
  gtk_widget_set_visible(self->double_row, target->image == EMBER_PICTURE_PNG);
  show_failure(self, NULL);
  show_state(self);
}

/* Saving. */

static gpointer
save(gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberExport *export = input;

  if (!ember_export_save(export, cancellable, error))
    return NULL;
  return g_filename_display_basename(export->path);
}

static void
on_saved(gpointer owner, gpointer result, const GError *error)
{
  EmberExportDialog *self = owner;
  GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
  g_autofree char *name = result;

  show_state(self);
  show_failure(self, error);
  if (error != NULL)
    return;
  if (self->picture != NULL)
    g_settings_set_string(ember_settings_get(), "export-format", get_target(self)->id);
  if (parent != NULL)
    ember_show_toast(GTK_WIDGET(parent), _("Saved “%s”"), name);
  gtk_window_destroy(GTK_WINDOW(self));
}

void
ember_export_dialog_save(EmberExportDialog *self, const char *path)
{
  static const EmberJobType job = { save, on_saved, (GDestroyNotify) ember_export_free, g_free };
  EmberExport *export;

  g_return_if_fail(EMBER_IS_EXPORT_DIALOG(self) && path != NULL);

  if (self->positions_wait != NULL && get_target(self)->writer != NULL) {
    g_free(self->pending_path);
    self->pending_path = g_strdup(path);
    show_state(self);
    return;
  }
  export = g_new0(EmberExport, 1);
  export->target = *get_target(self);
  export->path = g_strdup(path);
  export->picture_request =
      self->picture != NULL ? picture_request_choices(self, export->target.image) : NULL;
  /* Only writing it anew tells early whether it is too large for a PNG. */
  export->svg = self->svg != NULL && export->target.image != EMBER_PICTURE_PNG
                    ? g_bytes_ref(self->svg)
                    : NULL;
  export->scale = get_scale(self);
  export->snapshot = ember_snapshot_ref(self->snapshot);
  export->symbols = ember_symbol_options_copy(&self->symbols);
  export->full_command = gtk_switch_get_active(self->full_command);
  ember_job_start(&self->saving_job, &job, self, export);
  show_failure(self, NULL);
  show_state(self);
}

static void
on_positions_read(GObject *source, GAsyncResult *result, gpointer user_data)
{
  EmberDocument *document = EMBER_DOCUMENT(source);
  EmberExportDialog *self = user_data;

  /* It is cancelled when the dialog goes. */
  if (!ember_document_wait_for_positions_finish(document, result, NULL))
    return;

  g_autofree char *path = g_steal_pointer(&self->pending_path);

  g_clear_object(&self->positions_wait);
  if (ember_document_get_snapshot(document) != NULL) {
    ember_snapshot_unref(self->snapshot);
    self->snapshot = ember_snapshot_ref(ember_document_get_snapshot(document));
  }
  if (path != NULL)
    ember_export_dialog_save(self, path);
  else
    show_state(self);
}

static void
on_file_chosen(GtkWidget *widget, const char *path, const GError *error)
{
  if (path != NULL)
    ember_export_dialog_save(EMBER_EXPORT_DIALOG(widget), path);
  else
    show_failure(EMBER_EXPORT_DIALOG(widget), error);
}

static void
choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG(widget);

  /* A number that was typed counts, even while its field still has the focus. */
  gtk_spin_button_update(self->width);
  gtk_spin_button_update(self->depth);
  gtk_spin_button_update(self->min_width);
  ember_choose_to_save(widget, _("Export"), self->name, get_target(self)->extension,
                       on_file_chosen);
}

static void
offer_formats(EmberExportDialog *self)
{
  g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
  g_autofree char *last = g_settings_get_string(ember_settings_get(), "export-format");
  guint selected = 0;

  self->targets = ember_export_targets_list(self->picture != NULL);
  for (guint i = 0; i < self->targets->len; i++) {
    const EmberExportTarget *target = &g_array_index(self->targets, EmberExportTarget, i);

    gtk_string_list_append(titles, target->title);
    if (g_str_equal(target->id, last))
      selected = i;
  }
  adw_combo_row_set_model(self->format, G_LIST_MODEL(titles));
  adw_combo_row_set_selected(self->format, selected);
  g_signal_connect_swapped(self->format, "notify::selected", G_CALLBACK(on_format_changed), self);
  on_format_changed(self);
}

static void
offer_picture(EmberExportDialog *self)
{
  gtk_editable_set_text(self->title, self->picture->kind);
  gtk_widget_set_visible(GTK_WIDGET(self->subtitle), self->picture->has_subtitle);
  gtk_widget_set_visible(self->depth_row, self->picture->has_depth);
  gtk_widget_set_visible(self->min_width_row, self->picture->has_depth);
  g_signal_connect(self->depth, "input", G_CALLBACK(read_depth), NULL);
  g_signal_connect(self->depth, "output", G_CALLBACK(write_depth), NULL);
  write_depth(self->depth);
  gtk_widget_set_visible(self->width_row, self->picture->width > 0);
  gtk_spin_button_set_value(self->width,
                            MAX(MIN_DEFAULT_WIDTH, 100 * round(self->picture->width / 100)));
  gtk_switch_set_active(self->dark, adw_style_manager_get_dark(adw_style_manager_get_default()));
  g_signal_connect_swapped(self->title, "changed", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->width, "value-changed", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->subtitle, "changed", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->depth, "value-changed", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->min_width, "value-changed", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->dark, "notify::active", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->full_command, "notify::active", G_CALLBACK(redraw), self);
  g_signal_connect_swapped(self->doubled, "notify::active", G_CALLBACK(show_state), self);
  redraw(self);
}

EmberExportDialog *
ember_export_dialog_present(GtkWidget *widget, EmberDocument *document, EmberPicture *picture)
{
  g_return_val_if_fail(GTK_IS_WIDGET(widget), NULL);
  g_return_val_if_fail(ember_document_get_state(document) == EMBER_DOCUMENT_READY, NULL);

  EmberExportDialog *self =
      g_object_new(EMBER_TYPE_EXPORT_DIALOG, "transient-for", gtk_widget_get_root(widget), NULL);

  self->symbols = ember_symbol_options_copy(&ember_document_get_analysis(document)->symbols);
  self->snapshot = ember_snapshot_ref(ember_document_get_snapshot(document));
  self->picture = picture != NULL ? ember_picture_ref(picture) : NULL;
  self->name = g_strdup(ember_document_get_title(document));
  if (ember_document_await_positions(document)) {
    self->positions_wait = g_cancellable_new();
    ember_document_wait_for_positions(document, self->positions_wait, on_positions_read, self);
  }
  offer_formats(self);
  if (picture != NULL)
    offer_picture(self);
  gtk_window_present(GTK_WINDOW(self));
  return self;
}

static void
ember_export_dialog_dispose(GObject *object)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG(object);
  gpointer controls[] = { self->format, self->title,   self->subtitle,
                          self->width,  self->depth,   self->min_width,
                          self->dark,   self->doubled, self->full_command };

  /* A control that loses the focus as the window goes may still report a change. */
  for (guint i = 0; i < G_N_ELEMENTS(controls) && controls[i] != NULL; i++)
    g_signal_handlers_disconnect_by_data(controls[i], self);
  ember_job_cancel(&self->picture_job);
  ember_job_cancel(&self->saving_job);
  g_cancellable_cancel(self->positions_wait);
  g_clear_object(&self->positions_wait);
  gtk_widget_dispose_template(GTK_WIDGET(self), EMBER_TYPE_EXPORT_DIALOG);
  G_OBJECT_CLASS(ember_export_dialog_parent_class)->dispose(object);
}

static void
ember_export_dialog_finalize(GObject *object)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG(object);

  ember_symbol_options_clear(&self->symbols);
  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  g_clear_pointer(&self->picture, ember_picture_unref);
  g_clear_pointer(&self->targets, g_array_unref);
  g_clear_pointer(&self->svg, g_bytes_unref);
  g_free(self->name);
  g_free(self->pending_path);
  g_free(self->no_preview);
  G_OBJECT_CLASS(ember_export_dialog_parent_class)->finalize(object);
}

static void
ember_export_dialog_class_init(EmberExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_export_dialog_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_export_dialog_finalize;
  gtk_widget_class_install_action(widget_class, "export.choose-file", NULL, choose_file);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure(EMBER_TYPE_EXPORT_PREVIEW);
  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-export-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, stage);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, preview);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, size);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, notice);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, choices);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, format);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, picture_choices);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, title);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, width_row);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, width);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, subtitle);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, depth_row);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, depth);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, min_width_row);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, min_width);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, dark);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, double_row);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, doubled);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, full_command);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, failure);
}

static void
ember_export_dialog_init(EmberExportDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
