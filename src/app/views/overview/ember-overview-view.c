#include "ember-overview-view.h"

#include "ember-facts-view.h"
#include "ember-lines.h"
#include "ember-notice.h"
#include "ember-overview-list.h"
#include "ember-overview-report.h"
#include "ember-redaction.h"

#include <glib/gi18n.h>

struct _EmberOverviewView {
  EmberView parent_instance;

  GtkToggleButton *costs_button;
  GtkToggleButton *facts_button;
  GtkWidget *copy_button;
  GtkSpinner *spinner;
  GtkStack *stack;
  GtkListBox *list;
  EmberNotice *notice;

  EmberOverview *overview; /* the rows borrow from it */
  gboolean is_empty;
};

G_DEFINE_FINAL_TYPE(EmberOverviewView, ember_overview_view, EMBER_TYPE_VIEW)

typedef struct {
  EmberSnapshotSet *snapshots;
  EmberMyCode my_code;
  EmberSymbolOptions symbols;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  ember_snapshot_set_unref(request->snapshots);
  ember_my_code_clear(&request->my_code);
  ember_symbol_options_clear(&request->symbols);
  g_free(request);
}

static gpointer
make_overview(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return ember_overview_new_with_lines(request->snapshots, &request->my_code, &request->symbols,
                                       EMBER_OVERVIEW_ROWS, cancellable, error);
}

static void
choose_page(EmberOverviewView *self)
{
  const gboolean facts = gtk_toggle_button_get_active(self->facts_button);

  gtk_stack_set_visible_child_name(self->stack, facts            ? "facts"
                                                : self->is_empty ? "empty"
                                                                 : "costs");
  gtk_widget_set_visible(self->copy_button, !facts && !self->is_empty);
}

/* Takes @overview, which may be NULL, or the one on show. The focus stays on the row in its place.
 */
static void
set_overview(EmberOverviewView *self, EmberOverview *overview)
{
  GtkWidget *focused = gtk_widget_get_focus_child(GTK_WIDGET(self->list));
  const int index = focused != NULL ? gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(focused)) : 0;
  GtkListBoxRow *row;

  if (focused != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(self->costs_button));
  while ((row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  if (overview != self->overview)
    g_clear_pointer(&self->overview, ember_overview_free);
  self->overview = overview;
  if (overview != NULL)
    ember_overview_list_fill(self->list, overview, ember_view_get_document(EMBER_VIEW(self)));

  row = gtk_list_box_get_row_at_index(self->list, index);
  if (row != NULL && gtk_widget_is_focus(GTK_WIDGET(self->costs_button)))
    gtk_widget_grab_focus(GTK_WIDGET(row));
}

static void
on_made(gpointer owner, gpointer result, const GError *error)
{
  EmberOverviewView *self = owner;

  gtk_spinner_stop(self->spinner);
  set_overview(self, result);
  self->is_empty = gtk_list_box_get_row_at_index(self->list, 0) == NULL;
  if (error != NULL)
    ember_notice_set(self->notice, "dialog-warning-symbolic", _("No Overview"), error->message,
                     NULL);
  else
    ember_notice_set(self->notice, "edit-find-symbolic", _("No Cost Here"),
                     _("Nothing has a cost in this event, with these parts and filters."), NULL);
  choose_page(self);
}

static void
ember_overview_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { make_overview, on_made, free_request,
                                    (GDestroyNotify) ember_overview_free };
  EmberOverviewView *self = EMBER_OVERVIEW_VIEW(view);
  EmberDocument *document = ember_view_get_document(view);
  const EmberAnalysis *analysis = ember_document_get_analysis(document);

  if (changes & (EMBER_CHANGED_PROFILE | EMBER_CHANGED_DISPLAY))
    set_overview(self, changes & EMBER_CHANGED_PROFILE ? NULL : self->overview);
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_MY_CODE)))
    return;

  Request *request = g_new0(Request, 1);

  request->snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document));
  request->symbols = ember_symbol_options_copy(&analysis->symbols);
  ember_my_code_assign(&request->my_code, &analysis->my_code);
  gtk_spinner_start(self->spinner);
  ember_view_run(view, &job, request);
}

/* As Markdown, for a bug report. */
static char *
ember_overview_view_copy(EmberView *view)
{
  const EmberOverview *overview = EMBER_OVERVIEW_VIEW(view)->overview;

  if (overview == NULL)
    return NULL;

  const EmberSnapshot *snapshot = overview->snapshot;
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  EmberReport *report = ember_report_new(stream, EMBER_REPORT_MARKDOWN, FALSE);

  if (ember_display_options_get_short_names(
          ember_document_get_display(ember_view_get_document(view))))
    ember_report_shorten_names(report);
  ember_report_add_field(report, NULL, _("Program"),
                         ember_value_text(ember_profile_get_program(snapshot->profile)));
  ember_report_add_field(report, NULL, _("Event"), ember_value_text(snapshot->event->name));
  ember_report_add_field(
      report, NULL, _("Total"),
      ember_value_mean((double) snapshot->total * overview->factor, snapshot->event));
  ember_report_add_overview(report, overview);
  ember_report_finish(report, NULL);
  ember_report_free(report);
  return g_strndup(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream)),
                   g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(stream)));
}

static void
copy_markdown(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = ember_overview_view_copy(EMBER_VIEW(widget));

  if (text == NULL)
    return;
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  ember_show_toast(widget, "%s", _("Copied as Markdown"));
}

static void
on_row_activated(EmberOverviewView *self, EmberOverviewRow *row)
{
  ember_evidence_show(ember_overview_row_get_evidence(row), EMBER_VIEW(self));
}

/* @x and @y are in the list. */
static gboolean
open_menu(EmberOverviewView *self, gpointer row, double x, double y)
{
  const guint32 function =
      row != NULL ? ember_overview_row_get_evidence(row)->function : EMBER_NONE;

  if (function != EMBER_NONE)
    ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->list), x, y, function, NULL,
                                   NULL);
  return function != EMBER_NONE;
}

static void
on_secondary_press(EmberOverviewView *self, int n_presses, double x, double y)
{
  open_menu(self, gtk_list_box_get_row_at_y(self->list, (int) y), x, y);
}

static gboolean
open_menu_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberOverviewView *self = EMBER_OVERVIEW_VIEW(widget);
  GtkWidget *row = gtk_widget_get_focus_child(GTK_WIDGET(self->list));
  graphene_rect_t bounds;

  return row != NULL && gtk_widget_compute_bounds(row, GTK_WIDGET(self->list), &bounds) &&
         open_menu(self, row, bounds.size.width / 4, bounds.origin.y + bounds.size.height);
}

void
ember_overview_view_present(EmberOverviewView *self, gboolean facts)
{
  g_return_if_fail(EMBER_IS_OVERVIEW_VIEW(self));

  GtkToggleButton *button = facts ? self->facts_button : self->costs_button;
  GtkListBoxRow *first = facts ? NULL : gtk_list_box_get_row_at_index(self->list, 0);

  gtk_toggle_button_set_active(button, TRUE);
  gtk_widget_grab_focus(first != NULL ? GTK_WIDGET(first) : GTK_WIDGET(button));
}

static void
ember_overview_view_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_OVERVIEW_VIEW(object)->overview, ember_overview_free);
  G_OBJECT_CLASS(ember_overview_view_parent_class)->finalize(object);
}

static void
ember_overview_view_class_init(EmberOverviewViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_overview_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_overview_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_overview_view_copy;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  g_type_ensure(EMBER_TYPE_FACTS_VIEW);
  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-overview-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, costs_button);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, facts_button);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, copy_button);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, list);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewView, notice);
  gtk_widget_class_bind_template_callback(widget_class, choose_page);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_secondary_press);
  gtk_widget_class_install_action(widget_class, "overview.copy", NULL, copy_markdown);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, open_menu_by_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, open_menu_by_key, NULL);
}

static void
ember_overview_view_init(EmberOverviewView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_list_box_set_header_func(self->list, ember_overview_row_update_header, NULL, NULL);
  g_object_bind_property(self, "document", gtk_stack_get_child_by_name(self->stack, "facts"),
                         "document", G_BINDING_DEFAULT);
}
