#include "ember-harness.h"

#include "config.h"
#include "ember-application.h"
#include "ember-test.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

#define PATIENCE (120 * G_TIME_SPAN_SECOND)
/* The main loop never rests while a recorded command prints without end. */
#define MOST_IDLE_STEPS 300

static EmberApplication *application;
static EmberTestFolder *folder;
static GPtrArray *written;
static gboolean ignoring_jobs;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks by design, once GTK has filled it. Only far
 * slower stack traces could name that leak, so what libraries allocate before main() is exempt. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = __lsan_disable;
#define START_LOOKING_FOR_LEAKS() __lsan_enable()
#else
#define START_LOOKING_FOR_LEAKS()
#endif

/* As GNOME's Large Text does, with 1.25. */
static void
scale_text(void)
{
  const char *factor = g_getenv("EMBER_TEXT_SCALE");

  if (factor != NULL)
    g_object_set(gtk_settings_get_default(), "gtk-xft-dpi",
                 (int) (g_ascii_strtod(factor, NULL) * 96 * 1024), NULL);
}

static void
find_translations(void)
{
  const char *catalogues = g_getenv("EMBERSCOPE_LOCALE_DIR");

  if (catalogues != NULL) {
    bindtextdomain(GETTEXT_PACKAGE, catalogues);
    textdomain(GETTEXT_PACKAGE);
  }
}

void
ember_harness_init(int *argc, char ***argv)
{
  START_LOOKING_FOR_LEAKS();
  g_test_init(argc, argv, NULL);
  find_translations();
  application = ember_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
               FALSE, "gtk-font-name", "Cantarell 11", "gtk-icon-theme-name", "Adwaita", NULL);
  scale_text();
  folder = ember_test_folder_new();
  written = g_ptr_array_new_with_free_func(g_free);
}

int
ember_harness_run(void)
{
  const int status = g_test_run();

  ember_harness_wait();
  g_clear_pointer(&folder, ember_test_folder_free);
  g_clear_pointer(&written, g_ptr_array_unref);
  return status;
}

const char *
ember_harness_write(const char *name, const char *contents)
{
  char *path = ember_test_folder_write(folder, name, contents, -1);

  g_ptr_array_add(written, path);
  return path;
}

void
ember_harness_step(gint64 start, const char *awaited)
{
  if (g_get_monotonic_time() - start > PATIENCE)
    g_error("Gave up waiting for %s", awaited);
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(1000);
}

static void
set_true(gboolean *flag)
{
  *flag = TRUE;
}

static void
wait_for_frame(GtkWidget *window)
{
  g_autoptr(GdkFrameClock) clock = NULL;
  gboolean painted = FALSE;
  gulong handler;

  if (!gtk_widget_get_mapped(window))
    return;
  clock = g_object_ref(gtk_widget_get_frame_clock(window));
  handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_true), &painted);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  EMBER_HARNESS_WAIT_FOR(painted || !gtk_widget_get_mapped(window));
  g_signal_handler_disconnect(clock, handler);
}

void
ember_harness_ignore_jobs(gboolean ignore)
{
  ignoring_jobs = ignore;
}

static gboolean
awaits_job(void)
{
  return !ignoring_jobs && ember_job_any_running();
}

/* Returns whether there was any work to wait for. */
static gboolean
finish_jobs(void)
{
  gboolean worked = FALSE;
  const gint64 start = g_get_monotonic_time();

  for (guint steps = 0;
       awaits_job() || (g_main_context_pending(NULL) && steps < MOST_IDLE_STEPS);) {
    worked |= awaits_job();
    steps = awaits_job() ? 0 : steps + 1;
    ember_harness_step(start, "the jobs to end");
  }
  return worked;
}

void
ember_harness_wait(void)
{
  /* A frame can start work, as when a view is first mapped, and work asks for frames. */
  finish_jobs();
  do {
    g_autolist(GtkWidget) windows = gtk_window_list_toplevels();

    for (const GList *window = windows; window != NULL; window = window->next)
      g_object_ref(window->data);
    for (guint round = 0; round < 2; round++)
      for (const GList *window = windows; window != NULL; window = window->next)
        wait_for_frame(window->data);
  } while (finish_jobs());
}

static void
present(GtkWindow *window)
{
  const char *size = g_getenv("EMBER_WINDOW_SIZE");

  if (size != NULL) {
    char *end;
    const int width = (int) g_ascii_strtoll(size, &end, 10);

    g_assert_true(*end == 'x');
    gtk_window_set_default_size(window, width, (int) g_ascii_strtoll(end + 1, NULL, 10));
  }
  gtk_window_present(window);
}

GtkWindow *
ember_harness_open(const char *path)
{
  EmberWindow *window = ember_window_new(GTK_APPLICATION(application), NULL);

  present(GTK_WINDOW(window));
  if (path != NULL)
    ember_window_use_files(window, EMBER_USE_OPEN, (const char *const[]){ path, NULL });
  ember_harness_wait();
  return GTK_WINDOW(window);
}

GtkWindow *
ember_harness_host(GtkWidget *view, const char *path)
{
  EmberDocument *document = ember_document_new();
  GtkWindow *window = GTK_WINDOW(adw_window_new());

  g_object_set_data_full(G_OBJECT(window), "document", document, g_object_unref);
  g_object_set(view, "document", document, NULL);
  adw_window_set_content(ADW_WINDOW(window), view);
  gtk_window_set_default_size(window, 900, 560);
  present(window);
  if (path != NULL)
    ember_document_open(document, (const char *const[]){ path, NULL });
  ember_harness_wait();
  return window;
}

EmberDocument *
ember_harness_get_document(GtkWindow *window)
{
  if (EMBER_IS_WINDOW(window))
    return EMBER_WINDOW(window)->document;
  return g_object_get_data(G_OBJECT(window), "document");
}

void
ember_harness_close(GtkWindow *window)
{
  GSettings *settings = ember_settings_get();
  g_autoptr(GSettingsSchema) schema = NULL;
  g_auto(GStrv) keys = NULL;

  gtk_window_destroy(window);
  g_object_get(settings, "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys(schema);
  for (GStrv key = keys; *key != NULL; key++)
    g_settings_reset(settings, *key);
  ember_harness_wait();
}

/* The widget after @widget in preorder, or NULL once all below @root have been seen. */
static GtkWidget *
get_next_widget(GtkWidget *root, GtkWidget *widget)
{
  if (gtk_widget_get_first_child(widget) != NULL)
    return gtk_widget_get_first_child(widget);
  for (; widget != root; widget = gtk_widget_get_parent(widget))
    if (gtk_widget_get_next_sibling(widget) != NULL)
      return gtk_widget_get_next_sibling(widget);
  return NULL;
}

GPtrArray *
ember_harness_find_all(gpointer root, GType type)
{
  GPtrArray *found = g_ptr_array_new();

  for (GtkWidget *widget = root; widget != NULL; widget = get_next_widget(root, widget))
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
      g_ptr_array_add(found, widget);
  return found;
}

gpointer
ember_harness_find(gpointer root, GType type, const char *id)
{
  g_autoptr(GPtrArray) found = ember_harness_find_all(root, type);

  for (guint i = 0; i < found->len; i++)
    if (id == NULL || g_strcmp0(gtk_buildable_get_buildable_id(found->pdata[i]), id) == 0)
      return found->pdata[i];
  g_error("There is no %s %s", g_type_name(type), id != NULL ? id : "at all");
}

/* GTK only tells a property's value where it differs from an expected one. */
const char *
ember_harness_get_cell_label(gpointer cell)
{
  static char *label;

  g_clear_pointer(&label, g_free);
  if (gtk_test_accessible_has_property(cell, GTK_ACCESSIBLE_PROPERTY_LABEL))
    label = gtk_test_accessible_check_property(cell, GTK_ACCESSIBLE_PROPERTY_LABEL, "");
  return label != NULL ? label : "";
}

static const char *
get_shown_text(GtkWidget *widget)
{
  if (!gtk_widget_get_mapped(widget))
    return "";
  if (GTK_IS_LABEL(widget))
    return gtk_label_get_text(GTK_LABEL(widget));
  return EMBER_IS_CELL(widget) ? ember_harness_get_cell_label(widget) : "";
}

gboolean
ember_harness_shows_text(gpointer root, const char *text)
{
  for (GtkWidget *widget = root; widget != NULL; widget = get_next_widget(root, widget))
    if (strstr(get_shown_text(widget), text) != NULL)
      return TRUE;
  return FALSE;
}

gpointer
ember_harness_show_view(GtkWindow *window, GType type)
{
  GtkWidget *view = ember_harness_find(window, type, NULL);

  for (GtkWidget *child = view; child != NULL; child = gtk_widget_get_parent(child))
    if (GTK_IS_STACK(gtk_widget_get_parent(child)))
      gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(child)), child);
  ember_harness_wait();
  g_assert_true(gtk_widget_get_mapped(view));
  return view;
}

void
ember_harness_activate(gpointer widget, const char *detailed_action)
{
  g_autoptr(GVariant) target = NULL;
  g_autoptr(GError) error = NULL;
  g_autofree char *name = NULL;

  g_action_parse_detailed_name(detailed_action, &name, &target, &error);
  g_assert_no_error(error);
  if (!gtk_widget_activate_action_variant(widget, name, target))
    g_error("There is no action %s", name);
  ember_harness_wait();
}

guint32
ember_harness_select(GtkWindow *window, const char *name)
{
  EmberDocument *document = ember_harness_get_document(window);
  const guint32 function = ember_test_find_function(ember_document_get_profile(document), name);

  ember_selection_set_function(ember_document_get_selection(document), function);
  ember_harness_wait();
  return function;
}

guint
ember_harness_find_row(EmberTable *table, int column, const char *text)
{
  for (guint row = 0; row < ember_table_get_length(table); row++) {
    g_autofree char *found = ember_table_get_text(table, row, column);

    if (g_str_equal(found, text))
      return row;
  }
  return EMBER_NO_ROW;
}

gboolean
ember_harness_is_catching_up(EmberTable *table)
{
  GtkColumnView *view = ember_harness_find(table, GTK_TYPE_COLUMN_VIEW, NULL);

  return g_list_model_get_n_items(G_LIST_MODEL(gtk_column_view_get_model(view))) !=
         ember_table_get_length(table);
}

void
ember_harness_click_row(EmberTable *table, guint row)
{
  g_assert_cmpuint(row, <, ember_table_get_length(table));
  gtk_widget_activate_action(ember_harness_find(table, GTK_TYPE_LIST_VIEW, NULL),
                             "list.select-item", "(ubb)", row, FALSE, FALSE);
  ember_harness_wait();
}

void
ember_harness_set_dark(gboolean dark)
{
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                          : ADW_COLOR_SCHEME_FORCE_LIGHT);
  ember_harness_wait();
}

void
ember_harness_resize(GtkWindow *window, int width, int height)
{
  GtkWidget *widget = GTK_WIDGET(window);
  int least_width;
  int least_height;

  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  gtk_widget_measure(widget, GTK_ORIENTATION_VERTICAL, -1, &least_height, NULL, NULL, NULL);
  g_assert_cmpint(least_width, <=, width);
  g_assert_cmpint(least_height, <=, height);

  /* Without a window manager, only a window that is mapped anew takes another size. */
  gtk_widget_hide(widget);
  gtk_window_set_default_size(window, width, height);
  gtk_window_present(window);
  ember_harness_wait();
}

static void
draw_widget(GtkSnapshot *snapshot, GtkWidget *widget, graphene_point_t corner)
{
  g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &corner);
  gdk_paintable_snapshot(paintable, snapshot, gdk_paintable_get_intrinsic_width(paintable),
                         gdk_paintable_get_intrinsic_height(paintable));
  gtk_snapshot_restore(snapshot);
}

/* Where the corner of @native is, measured from that of the surface of its window. */
static graphene_point_t
locate_native(GtkNative *native)
{
  double x;
  double y;

  gtk_native_get_surface_transform(native, &x, &y);
  for (GdkSurface *surface = gtk_native_get_surface(native); GDK_IS_POPUP(surface);
       surface = gdk_popup_get_parent(GDK_POPUP(surface))) {
    x += gdk_popup_get_position_x(GDK_POPUP(surface));
    y += gdk_popup_get_position_y(GDK_POPUP(surface));
  }
  return GRAPHENE_POINT_INIT(x, y);
}

/* Popovers are surfaces of their own, so a window's drawing leaves them out. */
static void
draw_popovers(GtkSnapshot *snapshot, GtkWindow *window)
{
  g_autoptr(GPtrArray) popovers = ember_harness_find_all(window, GTK_TYPE_POPOVER);

  for (guint i = 0; i < popovers->len; i++)
    if (gtk_widget_get_mapped(popovers->pdata[i]))
      draw_widget(snapshot, popovers->pdata[i], locate_native(popovers->pdata[i]));
}

/* NULL if a redraw has been queued since the last frame. */
static GskRenderNode *
draw_picture(GtkWidget *widget)
{
  const int scale = gtk_widget_get_scale_factor(widget);
  GtkSnapshot *snapshot;

  gtk_widget_queue_draw(widget);
  ember_harness_wait();
  snapshot = gtk_snapshot_new();
  gtk_snapshot_scale(snapshot, scale, scale);
  draw_widget(snapshot, widget, GRAPHENE_POINT_INIT(0, 0));
  if (GTK_IS_WINDOW(widget))
    draw_popovers(snapshot, GTK_WINDOW(widget));
  return gtk_snapshot_free_to_node(snapshot);
}

static void
save_picture(GtkWidget *widget, const char *path)
{
  g_autoptr(GskRenderNode) node = NULL;
  g_autoptr(GdkTexture) texture = NULL;

  EMBER_HARNESS_WAIT_FOR((node = draw_picture(widget)) != NULL);
  texture = gsk_renderer_render_texture(gtk_native_get_renderer(gtk_widget_get_native(widget)),
                                        node, NULL);
  g_assert_true(gdk_texture_save_to_png(texture, path));
}

void
ember_harness_screenshot(gpointer widget, const char *name)
{
  const char *destination = g_getenv("EMBER_SCREENSHOTS");

  if (destination == NULL)
    return;
  g_mkdir_with_parents(destination, 0755);
  for (int dark = TRUE; dark >= FALSE; dark--) {
    g_autofree char *path =
        g_strdup_printf("%s/%s-%s.png", destination, name, dark ? "dark" : "light");

    ember_harness_set_dark(dark);
    save_picture(widget, path);
  }
}
