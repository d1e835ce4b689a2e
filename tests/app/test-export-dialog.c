#include "ember-export-dialog.h"
#include "ember-flame-harness.h"
#include "ember-image.h"
#include "ember-test.h"

static const char stacks[] = "main;parse;read 30\nmain;parse 20\nmain;draw;fill 30\nidle 20\n";

typedef struct {
  GtkWindow *window;
  EmberView *view;
  EmberDocument *document;
  EmberExportDialog *dialog; /* NULL once it has closed */
} Fixture;

static void
set_up(Fixture *f, gconstpointer kind)
{
  f->view = g_object_new(GPOINTER_TO_INT(kind) == EMBER_LAYOUT_FLAME ? EMBER_TYPE_FLAME_VIEW
                                                                     : EMBER_TYPE_TREEMAP_VIEW,
                         NULL);
  f->window = ember_harness_host(GTK_WIDGET(f->view), ember_harness_write("a.folded", stacks));
  f->document = ember_harness_get_document(f->window);
}

static void
tear_down(Fixture *f, gconstpointer data)
{
  g_assert_null(f->dialog);
  ember_harness_close(f->window);
}

static void
open_dialog(Fixture *f, gboolean with_picture)
{
  g_autoptr(EmberDrawing) drawing =
      with_picture ? EMBER_VIEW_GET_CLASS(f->view)->get_drawing(f->view) : NULL;

  g_set_weak_pointer(&f->dialog,
                     ember_export_dialog_present(GTK_WIDGET(f->view), f->document, drawing));
  ember_harness_wait();
}

static void
choose_format(const Fixture *f, const char *words)
{
  AdwComboRow *row = ember_harness_find(f->dialog, ADW_TYPE_COMBO_ROW, "format");
  GtkStringList *titles = GTK_STRING_LIST(adw_combo_row_get_model(row));
  guint position = 0;

  while (strstr(gtk_string_list_get_string(titles, position), words) == NULL)
    g_assert_nonnull(gtk_string_list_get_string(titles, ++position));
  adw_combo_row_set_selected(row, position);
  ember_harness_wait();
}

/* Saves over an older file, and returns what is then in it. */
static GBytes *
save(Fixture *f, const char *name)
{
  const char *path = ember_harness_write(name, "older");
  g_autoptr(GFile) file = g_file_new_for_path(path);

  ember_export_dialog_save(f->dialog, path);
  EMBER_HARNESS_WAIT_FOR(f->dialog == NULL);
  return g_file_load_bytes(file, NULL, NULL, NULL);
}

static GBytes *
get_preview_pixels(const Fixture *f, int *width, int *height)
{
  GdkTexture *texture = GDK_TEXTURE(
      gtk_picture_get_paintable(ember_harness_find(f->dialog, GTK_TYPE_PICTURE, "preview")));
  guchar *pixels;

  *width = gdk_texture_get_width(texture);
  *height = gdk_texture_get_height(texture);
  pixels = g_malloc((gsize) *width * *height * 4);
  gdk_texture_download(texture, pixels, (gsize) *width * 4);
  return g_bytes_new_take(pixels, (gsize) *width * *height * 4);
}

static void
test_svg(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) previewed = NULL;
  g_autoptr(GBytes) svg = NULL;
  g_autoptr(EmberPreview) rendered = NULL;
  const char *text;
  int width;
  int height;

  ember_flame_harness_click(ember_flame_harness_get_canvas(f->window), "main;parse", 2);
  ember_document_set_search_text(f->document, "read");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(f->window, "Matched"));
  open_dialog(f, TRUE);
  /* The second change comes while the first is being drawn. */
  gtk_editable_set_text(ember_harness_find(f->dialog, ADW_TYPE_ENTRY_ROW, "title"),
                        "Cats & <dogs>");
  gtk_spin_button_set_value(ember_harness_find(f->dialog, GTK_TYPE_SPIN_BUTTON, "width"), 600);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(f->dialog, "600 × "));
  ember_harness_screenshot(f->dialog, "export-picture");
  previewed = get_preview_pixels(f, &width, &height);

  svg = save(f, "out.svg");
  text = g_bytes_get_data(svg, NULL);
  ember_assert_contains(text, "Cats &amp; &lt;dogs&gt;");
  ember_assert_contains(text, "<title>read (30 samples, 30.00%)");
  ember_assert_contains(text, "class=\"faded\"><title>parse (");
  g_assert_null(strstr(text, "<title>draw"));

  /* librsvg makes of the saved file exactly what the dialog showed. */
  rendered = ember_preview_new(svg, 1200, 1000, &error);
  g_assert_no_error(error);
  g_assert_cmpint(rendered->width, ==, 600);
  g_assert_cmpint(cairo_image_surface_get_height(rendered->surface), ==, height);
  g_assert_cmpmem(cairo_image_surface_get_data(rendered->surface), (gsize) width * height * 4,
                  g_bytes_get_data(previewed, NULL), g_bytes_get_size(previewed));
}

static void
test_png_and_pdf(Fixture *f, gconstpointer data)
{
  g_autoptr(GBytes) png = NULL;
  g_autoptr(GBytes) pdf = NULL;
  g_autoptr(GdkTexture) texture = NULL;

  open_dialog(f, TRUE);
  choose_format(f, "PNG");
  gtk_spin_button_set_value(ember_harness_find(f->dialog, GTK_TYPE_SPIN_BUTTON, "width"), 700);
  gtk_switch_set_active(ember_harness_find(f->dialog, GTK_TYPE_SWITCH, "doubled"), TRUE);
  ember_harness_wait();
  png = save(f, "out.png");
  texture = gdk_texture_new_from_bytes(png, NULL);
  g_assert_cmpint(gdk_texture_get_width(texture), ==, 1400);

  open_dialog(f, TRUE);
  g_assert_true(ember_harness_shows_text(f->dialog, "PNG"));
  choose_format(f, "PDF");
  pdf = save(f, "out.pdf");
  g_assert_true(g_str_has_prefix(g_bytes_get_data(pdf, NULL), "%PDF-"));
}

static void
test_data(Fixture *f, gconstpointer data)
{
  static const char *const formats[] = { "Folded", "Callgrind", "pprof", "speedscope" };
  g_autoptr(EmberFilter) drop = ember_filter_new(EMBER_FILTER_DROP, "idle", NULL);

  ember_document_add_filter(f->document, drop);
  ember_harness_wait();
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autoptr(GBytes) file = NULL;
    g_autoptr(EmberProfile) profile = NULL;
    g_autoptr(EmberSnapshot) snapshot = NULL;

    open_dialog(f, FALSE);
    choose_format(f, formats[i]);
    if (g_str_equal(formats[i], "Callgrind")) {
      g_assert_true(ember_harness_shows_text(f->dialog, "Stacks are reduced"));
      ember_harness_screenshot(f->dialog, "export-data");
    }
    file = save(f, "out");
    profile = ember_test_load_bytes(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    snapshot = ember_test_snapshot(profile, NULL);
    ember_assert_total(snapshot, 80);
    ember_assert_costs(snapshot, "parse", 20, 50);
  }
}

static void
test_failure(Fixture *f, gconstpointer data)
{
  g_autofree char *nowhere = g_build_filename(ember_harness_write("plain", ""), "out.svg", NULL);
  g_autoptr(GBytes) svg = NULL;

  open_dialog(f, TRUE);
  ember_export_dialog_save(f->dialog, nowhere);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(f->dialog, nowhere));
  ember_harness_screenshot(f->dialog, "export-failed");
  svg = save(f, "out.svg");
  ember_assert_contains((const char *) g_bytes_get_data(svg, NULL), "</svg>");
}

static void
test_cancel_while_drawing(Fixture *f, gconstpointer data)
{
  open_dialog(f, TRUE);
  gtk_switch_set_active(ember_harness_find(f->dialog, GTK_TYPE_SWITCH, "dark"), TRUE);
  gtk_window_close(GTK_WINDOW(f->dialog));
  ember_harness_wait();
}

static void
add(const char *path, EmberLayoutKind kind, void (*test)(Fixture *f, gconstpointer data))
{
  g_test_add(path, Fixture, GINT_TO_POINTER(kind), set_up, test, tear_down);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  add("/export-dialog/svg", EMBER_LAYOUT_FLAME, test_svg);
  add("/export-dialog/svg-of-treemap", EMBER_LAYOUT_TREEMAP, test_svg);
  add("/export-dialog/png-and-pdf", EMBER_LAYOUT_FLAME, test_png_and_pdf);
  add("/export-dialog/data", EMBER_LAYOUT_FLAME, test_data);
  add("/export-dialog/failure", EMBER_LAYOUT_FLAME, test_failure);
  add("/export-dialog/cancel-while-drawing", EMBER_LAYOUT_FLAME, test_cancel_while_drawing);
  return ember_harness_run();
}
