/* Drives the real window and times its main thread, for run.py. Prints lines of "STEP SECONDS". */
#include "bench-film.h"
#include "ember-flame-view.h"
#include "ember-function-pane.h"
#include "ember-harness.h"
#include "ember-ranking.h"
#include "ember-source-view.h"
#include "ember-timeline-view.h"

#include <math.h>
#include <stdlib.h>

#define N_STEPS 60
#define N_SELECTIONS 8

/* The main thread is busy whenever it is not in poll(). From the end of the window's snapshot to
 * the end of the frame it is rasterising, which on a desktop is the graphics card's work. */
static struct {
  const char *step; /* NULL while nothing is reported */
  gint64 busy_since;
  gint64 snapshot_end;
  gint64 frame_work;
  gint64 turn_work;
  guint n_frames;
  GskRenderNode *scene; /* of the frame that is being drawn */
  Film *film;           /* NULL while frames are not kept */
  void (*snapshot_window)(GtkWidget *widget, GtkSnapshot *snapshot);
} watch;

static void
report(const char *step, const char *kind, gint64 microseconds)
{
  if (step != NULL)
    g_print("%s %s %" G_GINT64_FORMAT "e-6\n", step, kind, microseconds);
}

static void
count_work_until(gint64 end)
{
  watch.frame_work += end - watch.busy_since;
  watch.turn_work += end - watch.busy_since;
}

static int
poll_and_count(GPollFD *files, guint n_files, int timeout)
{
  int result;

  count_work_until(g_get_monotonic_time());
  if (watch.turn_work > G_TIME_SPAN_MILLISECOND)
    report(watch.step, "stall", watch.turn_work);
  watch.turn_work = 0;
  result = g_poll(files, n_files, timeout);
  watch.busy_since = g_get_monotonic_time();
  return result;
}

static void
snapshot_and_count(GtkWidget *widget, GtkSnapshot *snapshot)
{
  GtkSnapshot *own = gtk_snapshot_new();

  watch.snapshot_window(widget, own);
  g_clear_pointer(&watch.scene, gsk_render_node_unref);
  watch.scene = gtk_snapshot_free_to_node(own);
  gtk_snapshot_append_node(snapshot, watch.scene);
  watch.snapshot_end = g_get_monotonic_time();
}

static void
on_after_paint(void)
{
  const gint64 now = g_get_monotonic_time();

  watch.n_frames++;
  if (watch.snapshot_end == 0)
    return;
  if (watch.film != NULL)
    film_add_frame(watch.film, watch.scene, now);
  count_work_until(watch.snapshot_end);
  report(watch.step, "own", watch.frame_work);
  report(watch.step, "whole", watch.frame_work + now - watch.snapshot_end);
  watch.frame_work = watch.snapshot_end = 0;
  watch.busy_since = g_get_monotonic_time();
}

static void
start_watching(GtkWindow *window)
{
  GtkWidgetClass *class = GTK_WIDGET_GET_CLASS(window);

  watch.snapshot_window = class->snapshot;
  class->snapshot = snapshot_and_count;
  g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint",
                   G_CALLBACK(on_after_paint), NULL);
  g_main_context_set_poll_func(NULL, poll_and_count);
}

static void
begin_step(const char *step)
{
  watch.step = step;
  watch.frame_work = watch.turn_work = watch.snapshot_end = 0;
  watch.busy_since = g_get_monotonic_time();
}

/* Until a frame has been drawn with no job left to run. The harness's own wait sleeps, which would
 * count as work. */
static void
settle(GtkWindow *window)
{
  do {
    guint n_frames;

    while (ember_job_any_running() || g_main_context_pending(NULL))
      g_main_context_iteration(NULL, TRUE);
    n_frames = watch.n_frames;
    gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(GTK_WIDGET(window)),
                                  GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    while (watch.n_frames == n_frames)
      g_main_context_iteration(NULL, TRUE);
  } while (ember_job_any_running());
}

typedef struct {
  GtkEditable *search_entry;
  EmberFlameCanvas *canvas;
  EmberTable *functions;
  GtkColumnView *columns; /* of that table */
} Stage;

static void
hover(const Stage *stage, int step)
{
  ember_flame_canvas_hover(
      stage->canvas, gtk_widget_get_width(GTK_WIDGET(stage->canvas)) * (step + 0.5) / N_STEPS,
      gtk_widget_get_height(GTK_WIDGET(stage->canvas)) * (0.5 + sin(step) / 2));
}

/* In and out again at three places, as by a wheel. */
static void
zoom(const Stage *stage, int step)
{
  const int place = step / 20 + 1;

  ember_flame_canvas_zoom_by(stage->canvas, step % 20 < 10 ? 1.5 : 1 / 1.5,
                             gtk_widget_get_width(GTK_WIDGET(stage->canvas)) * place / 4.0, 100);
}

/* Types a word and deletes it again. */
static void
search(const Stage *stage, int step)
{
  int end = (int) strlen(gtk_editable_get_text(stage->search_entry));

  if (step % 10 < 5)
    gtk_editable_insert_text(stage->search_entry, &"parse"[end], 1, &end);
  else
    gtk_editable_delete_text(stage->search_entry, end - 1, end);
}

static void
sort(const Stage *stage, int step)
{
  GtkColumnView *view = stage->columns;
  GListModel *columns = gtk_column_view_get_columns(view);
  g_autoptr(GPtrArray) sortable = g_ptr_array_new_with_free_func(g_object_unref);

  for (guint at = 0; at < g_list_model_get_n_items(columns); at++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, at);

    if (gtk_column_view_column_get_visible(column) &&
        gtk_column_view_column_get_sorter(column) != NULL)
      g_ptr_array_add(sortable, g_steal_pointer(&column));
  }
  gtk_column_view_sort_by_column(view, g_ptr_array_index(sortable, step % sortable->len),
                                 step % 2 == 0 ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

/* By the wheel, and every fourth time by a leap of the scroll bar. */
static void
scroll(const Stage *stage, int step)
{
  GtkAdjustment *adjustment = ember_table_get_vadjustment(stage->functions);

  gtk_adjustment_set_value(adjustment, step % 4 == 3
                                           ? gtk_adjustment_get_upper(adjustment) * step / N_STEPS
                                           : gtk_adjustment_get_value(adjustment) + 90);
}

static void
time_timeline(GtkWindow *window)
{
  GtkWidget *view;

  begin_step(NULL);
  view = ember_harness_show_view(window, EMBER_TYPE_TIMELINE_VIEW);
  begin_step("timeline");
  for (int step = 0; step < N_STEPS; step++) {
    if (!gtk_widget_activate_action(view, "timeline.zoom", "s", step % 20 < 10 ? "in" : "out"))
      g_error("The timeline cannot be zoomed");
    settle(window);
  }
}

static void
time_frames(GtkWindow *window)
{
  static const struct {
    const char *name;
    void (*act)(const Stage *stage, int step);
  } actions[] = {
    { "hover", hover },   { "zoom", zoom }, { "search", search },
    { "scroll", scroll }, { "sort", sort },
  };
  GtkWidget *pane = ember_harness_find(window, EMBER_TYPE_FUNCTION_PANE, NULL);
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_FLAME_VIEW);
  g_autoptr(GPtrArray) tables = ember_harness_find_all(pane, EMBER_TYPE_TABLE);
  EmberTable *functions = g_ptr_array_index(tables, tables->len - 1); /* the first is of groups */
  const Stage stage = {
    ember_harness_find(pane, GTK_TYPE_SEARCH_ENTRY, NULL),
    ember_harness_find(view, EMBER_TYPE_FLAME_CANVAS, NULL),
    functions,
    ember_harness_find(functions, GTK_TYPE_COLUMN_VIEW, NULL),
  };

  for (gsize at = 0; at < G_N_ELEMENTS(actions); at++) {
    begin_step(actions[at].name);
    for (int step = 0; step < N_STEPS; step++) {
      actions[at].act(&stage, step);
      do
        settle(window);
      while (ember_harness_is_catching_up(stage.functions));
    }
  }
  if (ember_document_get_profile(ember_harness_get_document(window))->features & EMBER_HAS_TIMES)
    time_timeline(window);
}

static void
time_view(GtkWindow *window, GtkWidget *view, const guint32 *functions, guint32 n_functions)
{
  Film *films[N_SELECTIONS];
  gint64 starts[N_SELECTIONS];

  for (guint32 rank = 0; rank < n_functions; rank++) {
    watch.film = films[rank] = film_new();
    starts[rank] = g_get_monotonic_time();
    ember_selection_set_function(ember_document_get_selection(ember_harness_get_document(window)),
                                 functions[rank]);
    settle(window);
    film_end(g_steal_pointer(&watch.film), window);
  }
  for (guint32 rank = 0; rank < n_functions; rank++) {
    const char *name = G_OBJECT_TYPE_NAME(view);

    report("select", name, MAX(film_find_filled_time(films[rank]) - starts[rank], 0));
    report("rest", name, MAX(film_get_rest_time(films[rank]) - starts[rank], 0));
    film_free(films[rank]);
  }
}

/* Selects the functions with the most self cost, which are the ones that people open. */
static void
time_selections(GtkWindow *window)
{
  EmberDocument *document = ember_harness_get_document(window);
  const EmberSnapshot *snapshot = ember_document_get_snapshot(document);
  g_autofree guint32 *functions = g_memdup2(snapshot->listed, snapshot->n_listed * sizeof(guint32));
  const guint32 n_selections = MIN(N_SELECTIONS, snapshot->n_listed - 1);
  g_autoptr(GPtrArray) views = ember_harness_find_all(window, EMBER_TYPE_VIEW);

  ember_snapshot_sort(snapshot, functions, snapshot->n_listed, EMBER_SORT_SELF);
  for (guint at = 0; at < views->len; at++) {
    GtkWidget *view = g_ptr_array_index(views, at);

    if (!GTK_IS_STACK(gtk_widget_get_parent(view)) ||
        !gtk_stack_page_get_visible(
            gtk_stack_get_page(GTK_STACK(gtk_widget_get_parent(view)), view)))
      continue;
    /* A pane of details is timed beside the view that a profile opens with. */
    ember_harness_show_view(window, EMBER_TYPE_FLAME_VIEW);
    ember_selection_set_function(ember_document_get_selection(document), functions[n_selections]);
    ember_harness_show_view(window, G_OBJECT_TYPE(view));
    time_view(window, view, functions, n_selections);
  }
}

/* Shows the Source view on the selected function, and opens its menu of files. */
static void
time_files(GtkWindow *window)
{
  const gint64 start = g_get_monotonic_time();
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_SOURCE_VIEW);

  gtk_menu_button_popup(ember_harness_find(view, GTK_TYPE_MENU_BUTTON, NULL));
  settle(window);
  report("files", "shown", g_get_monotonic_time() - start);
}

static void
print_plainly(const char *text)
{
  fputs(text, stdout);
}

int
main(int argc, char **argv)
{
  GtkWindow *window;
  EmberDocument *document;

  ember_harness_init(&argc, &argv);
  g_set_print_handler(print_plainly);
  if (argc != 3 ||
      !g_strv_contains((const char *[]){ "frames", "select", "files", NULL }, argv[1])) {
    g_printerr("Usage: bench-window frames|select|files FILE\n");
    return EXIT_FAILURE;
  }
  window = ember_harness_open(NULL);
  document = ember_harness_get_document(window);
  ember_harness_resize(window, 1600, 1000);
  start_watching(window);

  begin_step("load");
  ember_document_open(document, (const char *const[]){ argv[2], NULL });
  settle(window);
  begin_step(NULL);
  if (ember_document_get_state(document) != EMBER_DOCUMENT_READY) {
    g_printerr("%s could not be opened\n", argv[2]);
    return EXIT_FAILURE;
  }
  if (g_str_equal(argv[1], "frames"))
    time_frames(window);
  else if (g_str_equal(argv[1], "files"))
    time_files(window);
  else
    time_selections(window);
  return EXIT_SUCCESS;
}
