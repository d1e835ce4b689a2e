#include "ember-timeline-view.h"

#include "ember-enum.h"
#include "ember-range-drag.h"
#include "ember-slice-text.h"
#include "ember-timeline-input.h"
#include "ember-timeline-jobs.h"
#include "ember-timeline-overview.h"
#include "ember-timeline-state.h"
#include "ember-timeline-svg.h"

#include <glib/gi18n.h>

#define BUTTON_ZOOM 2.0
#define TOOLTIP_WIDTH_CHARS 64

struct _EmberTimelineView {
  EmberView parent_instance;

  EmberTimelineChart *chart;
  EmberTimelineOverview *overview;
  GtkScrollbar *scrollbar;
  GtkWidget *candidate;
  GtkWidget *range_box;
  GtkLabel *range_label;
  GtkInscription *status;
  GMenuModel *slice_menu;

  gboolean must_regroup; /* "my code only" has changed since the timeline was built */
  EmberRangeDrag drag;
  guint n_reveals;
  gboolean is_revealing; /* the slice being picked is the selection's own */
  GCancellable *search;
  guint32 searched;   /* the function that it looks for */
  GtkWidget *tooltip; /* of the slice under the pointer, once it has been asked for */
};

/* The targets of "timeline.zoom". */
typedef enum {
  ZOOM_ALL,
  ZOOM_IN,
  ZOOM_OUT,
  ZOOM_SLICE,
  ZOOM_RANGE,
} EmberTimelineZoom;

static GType ember_timeline_zoom_get_type(void);
static GType ember_slice_search_get_type(void);

G_DEFINE_ENUM_TYPE(EmberTimelineZoom, ember_timeline_zoom, G_DEFINE_ENUM_VALUE(ZOOM_ALL, "all"),
                   G_DEFINE_ENUM_VALUE(ZOOM_IN, "in"), G_DEFINE_ENUM_VALUE(ZOOM_OUT, "out"),
                   G_DEFINE_ENUM_VALUE(ZOOM_SLICE, "slice"),
                   G_DEFINE_ENUM_VALUE(ZOOM_RANGE, "range"))

G_DEFINE_ENUM_TYPE(EmberSliceSearch, ember_slice_search,
                   G_DEFINE_ENUM_VALUE(EMBER_FIND_NEXT, "next"),
                   G_DEFINE_ENUM_VALUE(EMBER_FIND_PREVIOUS, "previous"),
                   G_DEFINE_ENUM_VALUE(EMBER_FIND_LONGEST, "longest"))

G_DEFINE_FINAL_TYPE(EmberTimelineView, ember_timeline_view, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberTimelineView *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* NULL unless there is one of the document's present profile. */
static const EmberTimeline *
get_timeline(EmberTimelineView *self)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);

  if (timeline == NULL || get_document(self) == NULL ||
      timeline->snapshot->profile != ember_document_get_profile(get_document(self)))
    return NULL;
  return timeline;
}

static const char *
get_name(gpointer view, guint32 function)
{
  EmberTimelineView *self = view;
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);

  return get_timeline(self) != NULL ? ember_document_get_function_name(get_document(self), function)
                                    : timeline->snapshot->profile->functions[function].name;
}

/* What is shown. */

/* NULL if there is neither a @slice nor an @item. */
static char *
describe(EmberTimelineView *self, const EmberSlice *slice, const EmberSeriesItem *item)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);

  if (slice != NULL)
    return ember_slice_get_text(timeline, slice, get_name(self, slice->function), " · ");
  return item != NULL ? ember_series_item_get_text(timeline, item, " · ") : NULL;
}

static void
update_status(EmberTimelineView *self)
{
  EmberTimelineChart *chart = self->chart;
  g_autofree char *pointed = describe(self, ember_timeline_chart_get_pointed(chart),
                                      ember_timeline_chart_get_pointed_item(chart));
  g_autofree char *picked = pointed == NULL ? describe(self, ember_timeline_chart_get_cursor(chart),
                                                       ember_timeline_chart_get_cursor_item(chart))
                                            : NULL;
  const char *hint = _("Drag to choose a time range · Ctrl+scroll to zoom · Shift+drag to pan");
  const char *text = pointed != NULL ? pointed : picked != NULL ? picked : hint;

  gtk_inscription_set_text(self->status, text);
  (text != hint ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(GTK_WIDGET(self->status),
                                                                          "dim-label");
  if (pointed == NULL)
    gtk_accessible_update_property(GTK_ACCESSIBLE(chart), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
}

static void
update_range_label(EmberTimelineView *self)
{
  char start[EMBER_COST_TEXT_SIZE];
  char end[EMBER_COST_TEXT_SIZE];
  char length[EMBER_COST_TEXT_SIZE];
  gint64 from;
  gint64 to;
  const gboolean has_range = ember_timeline_chart_get_range(self->chart, &from, &to);
  /* Translators: the start and the end of a time range, and its length. */
  g_autofree char *text = g_strdup_printf(
      _("%s – %s (%s)"), ember_timeline_time_text(start, from, to, (to - from) / 1000),
      ember_timeline_time_text(end, to, to, (to - from) / 1000),
      ember_duration_text(length, to - from, EMBER_COST_SHORT));

  gtk_label_set_text(self->range_label, length);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->range_label), text);
  gtk_widget_set_visible(self->range_box, has_range);
}

static void
update_range(EmberTimelineView *self, const EmberTimeline *timeline)
{
  const EmberQuery *query = ember_document_get_query(get_document(self));

  if (ember_query_has_time_range(query))
    ember_timeline_chart_set_range(
        self->chart, ember_timeline_from_clock(timeline, query->time_from),
        query->time_to != G_MAXINT64 ? ember_timeline_from_clock(timeline, query->time_to)
                                     : timeline->end);
  else
    ember_timeline_chart_set_range(self->chart, 0, 0);
  update_range_label(self);
}

static void
follow_document(EmberTimelineView *self)
{
  EmberDocument *document = get_document(self);
  const EmberTimeline *timeline = get_timeline(self);

  if (timeline == NULL)
    return;

  const EmberTimelineStyle style = {
    .color_by = ember_display_options_get_color_by(ember_document_get_display(document)),
    .selected = ember_selection_get_function(ember_document_get_selection(document)),
    .matches = ember_search_get_matches(ember_document_get_search(document)),
    .get_name = get_name,
    .user_data = self,
  };

  ember_timeline_chart_set_style(self->chart, &style);
  gtk_widget_set_visible(self->candidate,
                         ember_document_get_snapshots(document)->comparison != NULL);
  update_range(self, timeline);
  update_status(self);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.find", style.selected != EMBER_NONE);
}

/* Whether @timeline shows the files that @before did, so that it is worth keeping the zoom. */
static gboolean
is_of_same_files(const EmberTimeline *timeline, const EmberTimeline *before)
{
  const GPtrArray *paths = timeline->snapshot->profile->paths;
  const GPtrArray *old_paths = before != NULL ? before->snapshot->profile->paths : NULL;

  return old_paths != NULL && paths->len > 0 && paths->len == old_paths->len &&
         g_str_equal(paths->pdata[0], old_paths->pdata[0]);
}

static void
show_timeline(EmberTimelineView *self, const EmberTimeline *timeline)
{
  const EmberTimeline *before = ember_timeline_chart_get_timeline(self->chart);

  ember_job_cancel(&self->search);
  g_clear_object(&self->tooltip);
  ember_timeline_chart_set_timeline(self->chart, timeline,
                                    timeline != NULL && is_of_same_files(timeline, before));
  gtk_widget_queue_draw(GTK_WIDGET(self->overview));
  follow_document(self);
}

/* Goes to the call that the selection asks for. The timeline must answer the present query. */
static void
reveal_span(EmberTimelineView *self)
{
  EmberSelection *selection = ember_document_get_selection(get_document(self));
  const EmberSpanPlace span = ember_selection_get_span(selection);
  EmberSlice slice;

  if (get_timeline(self) == NULL || !ember_selection_take_reveal(selection, &self->n_reveals) ||
      span.part == EMBER_NONE ||
      !ember_slice_of_span(get_timeline(self), span.part, span.row, &slice))
    return;
  self->is_revealing = TRUE;
  ember_timeline_chart_pick(self->chart, &slice, TRUE);
  self->is_revealing = FALSE;
}

static void
on_built(gpointer view, gpointer result, const GError *error)
{
  g_autoptr(EmberTimeline) timeline = result;
  g_autoptr(GVariant) state = ember_view_take_pending_state(view);

  EMBER_TIMELINE_VIEW(view)->must_regroup = FALSE;
  show_timeline(view, timeline);
  ember_timeline_restore_state(EMBER_TIMELINE_VIEW(view)->chart, state);
  if (timeline == NULL)
    ember_view_show_empty(view, "dialog-warning-symbolic", _("The Timeline Cannot Be Shown"),
                          error->message, NULL);
  else if (timeline->n_tracks == 0)
    ember_view_show_empty(view, "edit-find-symbolic", _("Nothing Is Left"),
                          _("The active parts have no times in this event, or the filters have "
                            "removed everything."),
                          NULL);
  else
    ember_view_show_content(view);
  reveal_span(view);
}

static void
ember_timeline_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { ember_timeline_request_run, on_built,
                                    ember_timeline_request_free,
                                    (GDestroyNotify) ember_timeline_unref };
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(view);
  const EmberSnapshot *snapshot = ember_document_get_snapshot(get_document(self));
  const EmberTimeline *timeline = get_timeline(self);

  if (!(snapshot->profile->features & EMBER_HAS_TIMES)) {
    show_timeline(self, NULL);
    ember_view_show_lack(view, "document-open-recent-symbolic", _("This Profile Has No Times"),
                         EMBER_LACKS_TIMES);
    return;
  }

  follow_document(self);
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_MY_CODE))) {
    if (!ember_view_is_running(view))
      reveal_span(self);
    return;
  }
  self->must_regroup |= (changes & EMBER_CHANGED_MY_CODE) != 0;
  if (!self->must_regroup && timeline != NULL && timeline->n_tracks > 0 &&
      ember_timeline_answers(timeline, snapshot->query)) {
    ember_view_cancel(view);
    reveal_span(self);
  } else {
    ember_view_run(view, &job, ember_timeline_request_new(get_document(self)));
  }
  /* A notice about the profile before, such as that it has no times, must not stay meanwhile. */
  if (ember_timeline_chart_get_timeline(self->chart) == NULL) {
    gtk_inscription_set_text(self->status, _("Drawing…"));
    ember_view_show_content(view);
  }
}

static char *
ember_timeline_view_copy(EmberView *view)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(view);
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);
  const EmberSlice *slice = ember_timeline_chart_get_cursor(self->chart);
  const EmberSeriesItem *item = ember_timeline_chart_get_cursor_item(self->chart);

  if (slice == NULL)
    return item != NULL ? ember_series_item_get_text(timeline, item, "\n") : NULL;
  return ember_slice_get_text(timeline, slice,
                              timeline->snapshot->profile->functions[slice->function].name, "\n");
}

static void
ember_timeline_view_save_state(EmberView *view, GVariantDict *state)
{
  ember_timeline_save_state(EMBER_TIMELINE_VIEW(view)->chart, state);
}

static EmberPicture *
ember_timeline_view_get_picture(EmberView *view)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(view);

  if (get_timeline(self) == NULL || ember_view_get_empty_title(view) != NULL)
    return NULL;

  const EmberTimelinePainter painter = ember_timeline_chart_get_painter(self->chart);

  return ember_timeline_picture_new(&painter);
}

/* The chart's signals. */

static void
on_picked(EmberTimelineView *self)
{
  if (get_timeline(self) != NULL && !self->is_revealing)
    ember_selection_set_function(ember_document_get_selection(get_document(self)),
                                 ember_timeline_chart_get_cursor(self->chart)->function);
  update_status(self);
}

static void
on_pointed(EmberTimelineView *self)
{
  g_clear_object(&self->tooltip);
  update_status(self);
}

/* GTK's own tooltip breaks lines between words only, and a mangled name is one long word. */
static GtkWidget *
create_tooltip(const EmberTimeline *timeline, const EmberSlice *slice, const EmberSeriesItem *item)
{
  g_autofree char *markup = slice != NULL ? ember_slice_get_markup(timeline, slice)
                                          : ember_series_item_get_markup(timeline, item);

  return g_object_ref_sink(g_object_new(
      GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
      PANGO_WRAP_WORD_CHAR, "max-width-chars", TOOLTIP_WIDTH_CHARS, NULL));
}

static gboolean
on_query_tooltip(EmberTimelineView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const EmberSlice *slice = ember_timeline_chart_get_pointed(self->chart);
  const EmberSeriesItem *item = ember_timeline_chart_get_pointed_item(self->chart);

  if (slice == NULL && item == NULL)
    return FALSE;
  if (self->tooltip == NULL)
    self->tooltip = create_tooltip(ember_timeline_chart_get_timeline(self->chart), slice, item);
  gtk_tooltip_set_custom(tooltip, self->tooltip);
  return TRUE;
}

/* An empty range is none. The other views follow a drag before it is @done. */
static void
apply_range(EmberTimelineView *self, gint64 from, gint64 to, gboolean done)
{
  const EmberTimeline *timeline = get_timeline(self);

  /* A range leaves out its end, where the last sample may lie. */
  if (timeline != NULL && from < to)
    ember_range_drag_move(&self->drag, get_document(self), ember_timeline_to_clock(timeline, from),
                          ember_timeline_to_clock(timeline, to + (to >= timeline->end)));
  else if (timeline != NULL && done)
    ember_range_drag_move(&self->drag, get_document(self), G_MININT64, G_MAXINT64);
  if (done)
    ember_range_drag_finish(&self->drag);
}

static void
on_range_changed(EmberTimelineView *self, gboolean done)
{
  gint64 from;
  gint64 to;

  update_range_label(self);
  ember_timeline_chart_get_range(self->chart, &from, &to);
  apply_range(self, from, to, done);
}

static void
on_menu(EmberTimelineView *self, double x, double y)
{
  const EmberSlice *slice = ember_timeline_chart_get_cursor(self->chart);

  if (get_timeline(self) == NULL)
    return;

  g_autofree char *stack = ember_slice_get_stack(get_timeline(self), slice);

  ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->chart), x, y, slice->function,
                                 stack, self->slice_menu);
}

static void
on_scroll_changed(EmberTimelineView *self, GtkAdjustment *scroll)
{
  const gboolean overflows =
      gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll);

  /* This runs during layout, where a widget must not be shown or hidden. */
  gtk_widget_set_opacity(GTK_WIDGET(self->scrollbar), overflows);
  gtk_widget_set_can_target(GTK_WIDGET(self->scrollbar), overflows);
}

/* Finding the selected function. */

static void
on_found(gpointer view, gpointer result, const GError *error)
{
  EmberTimelineView *self = view;
  g_autofree EmberSlice *slice = result;

  /* Picking the slice would undo a selection that was made since. */
  if (get_timeline(self) == NULL || ember_selection_get_function(ember_document_get_selection(
                                        get_document(self))) != self->searched)
    return;
  if (slice != NULL)
    ember_timeline_chart_pick(self->chart, slice, TRUE);
  else
    ember_show_toast(view, _("The selected function is not on the timeline"));
}

static void
activate_find(GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const EmberJobType job = { ember_slice_request_run, on_found, ember_slice_request_free,
                                    g_free };
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(widget);
  const EmberSlice *cursor = ember_timeline_chart_get_cursor(self->chart);
  int kind;

  if (get_timeline(self) == NULL ||
      !ember_enum_from_nick(ember_slice_search_get_type(), g_variant_get_string(parameter, NULL),
                            &kind))
    return;

  self->searched = ember_selection_get_function(ember_document_get_selection(get_document(self)));
  ember_job_start(&self->search, &job, self,
                  ember_slice_request_new(get_timeline(self), self->searched, kind, cursor));
}

/* The other actions. */

static void
activate_zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTimelineChart *chart = EMBER_TIMELINE_VIEW(widget)->chart;
  int target = ZOOM_ALL;
  gint64 from;
  gint64 to;

  ember_enum_from_nick(ember_timeline_zoom_get_type(), g_variant_get_string(parameter, NULL),
                       &target);
  if (target == ZOOM_IN || target == ZOOM_OUT)
    ember_timeline_chart_zoom_at_cursor(chart, target == ZOOM_IN ? 1 / BUTTON_ZOOM : BUTTON_ZOOM);
  else if (target == ZOOM_SLICE)
    ember_timeline_chart_zoom_to_cursor(chart);
  else if (target == ZOOM_RANGE && ember_timeline_chart_get_range(chart, &from, &to))
    ember_time_axis_glide(ember_timeline_chart_get_axis(chart), ember_time_window_around(from, to));
  else
    ember_time_axis_show_all(ember_timeline_chart_get_axis(chart));
}

static void
activate_range_of_slice(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(widget);
  const EmberSlice *slice = ember_timeline_chart_get_cursor(self->chart);

  if (slice != NULL)
    apply_range(self, slice->start, MAX(slice->end, slice->start + 1), TRUE);
}

static void
activate_copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = ember_timeline_view_copy(EMBER_VIEW(widget));

  if (text != NULL)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

static void
activate_toggle_tracks(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTimelineChart *chart = EMBER_TIMELINE_VIEW(widget)->chart;
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(chart);
  gboolean any_open = FALSE;

  for (guint32 i = 0; timeline != NULL && i < timeline->n_tracks; i++)
    any_open |= !ember_timeline_chart_is_collapsed(chart, i);
  ember_timeline_chart_set_collapsed(chart, EMBER_NONE, any_open);
}

/* The type. */

static void
ember_timeline_view_dispose(GObject *object)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(object);

  ember_range_drag_finish(&self->drag);
  ember_job_cancel(&self->search);
  g_clear_object(&self->tooltip);
  if (self->chart != NULL)
    g_signal_handlers_disconnect_by_data(self->chart, self);
  self->chart = NULL;
  G_OBJECT_CLASS(ember_timeline_view_parent_class)->dispose(object);
}

static void
install_actions(GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action(widget_class, "timeline.zoom", "s", activate_zoom);
  gtk_widget_class_install_action(widget_class, "timeline.find", "s", activate_find);
  gtk_widget_class_install_action(widget_class, "timeline.range-of-slice", NULL,
                                  activate_range_of_slice);
  gtk_widget_class_install_action(widget_class, "timeline.copy", NULL, activate_copy);
  gtk_widget_class_install_action(widget_class, "timeline.toggle-tracks", NULL,
                                  activate_toggle_tracks);

  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_n, 0, "timeline.find", "s", "next");
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_p, 0, "timeline.find", "s", "previous");
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_l, 0, "timeline.find", "s", "longest");
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_z, 0, "timeline.zoom", "s", "range");
}

static void
ember_timeline_view_class_init(EmberTimelineViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_timeline_view_dispose;
  EMBER_VIEW_CLASS(klass)->refresh = ember_timeline_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_timeline_view_copy;
  EMBER_VIEW_CLASS(klass)->save_state = ember_timeline_view_save_state;
  EMBER_VIEW_CLASS(klass)->get_picture = ember_timeline_view_get_picture;
  install_actions(widget_class);

  g_type_ensure(EMBER_TYPE_TIMELINE_CHART);
  g_type_ensure(EMBER_TYPE_TIMELINE_OVERVIEW);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-timeline-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, chart);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, overview);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, scrollbar);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, candidate);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, range_box);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, range_label);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, status);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, slice_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_pointed);
  gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
  gtk_widget_class_bind_template_callback(widget_class, on_range_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_menu);
}

static void
ember_timeline_view_init(EmberTimelineView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));

  GtkAdjustment *scroll = ember_timeline_chart_get_scroll(self->chart);

  ember_timeline_connect_input(self->chart);
  ember_timeline_overview_set_chart(self->overview, self->chart);
  gtk_scrollbar_set_adjustment(self->scrollbar, scroll);
  g_signal_connect_object(scroll, "changed", G_CALLBACK(on_scroll_changed), self,
                          G_CONNECT_SWAPPED);
  on_scroll_changed(self, scroll);
}
