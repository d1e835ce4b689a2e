#include "ember-export-dialog.h"
#include "ember-export-preview.h"
#include "ember-flame-harness.h"
#include "ember-picture-format.h"
#include "ember-test.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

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
present(Fixture *f, EmberPicture *picture)
{
  g_set_weak_pointer(&f->dialog,
                     ember_export_dialog_present(GTK_WIDGET(f->view), f->document, picture));
}

static void
open_dialog(Fixture *f, gboolean with_picture)
{
  g_autoptr(EmberPicture) picture =
      with_picture ? EMBER_VIEW_GET_CLASS(f->view)->get_picture(f->view) : NULL;

  present(f, picture);
  ember_harness_wait();
}

static GBytes *
draw_plain(gpointer size, const EmberPictureSetup *setup, GCancellable *cancellable, GError **error)
{
  if (size == NULL) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, "Out of <ink>");
    return NULL;
  }
  return g_string_free_to_bytes(g_string_append(
      g_string_append(g_string_new("<svg xmlns='http://www.w3.org/2000/svg' "), size),
      "><rect width='100%' height='100%' fill='orange'/></svg>"));
}

/* On a picture of one color whose root has the attributes @size; for NULL, on one that fails. */
static void
open_on_plain(Fixture *f, const char *size)
{
  g_autoptr(EmberPicture) picture =
      ember_picture_new("Plain", 0, draw_plain, g_strdup(size), g_free);

  present(f, picture);
  ember_harness_wait();
}

static EmberExportPreview *
get_preview(const Fixture *f)
{
  return ember_harness_find(f->dialog, EMBER_TYPE_EXPORT_PREVIEW, NULL);
}

static void
close_dialog(Fixture *f)
{
  gtk_window_close(GTK_WINDOW(f->dialog));
  ember_harness_wait();
}

static void
select_format(const Fixture *f, const char *words)
{
  AdwComboRow *row = ember_harness_find(f->dialog, ADW_TYPE_COMBO_ROW, "format");
  GtkStringList *titles = GTK_STRING_LIST(adw_combo_row_get_model(row));
  guint position = 0;

  while (strstr(gtk_string_list_get_string(titles, position), words) == NULL)
    g_assert_nonnull(gtk_string_list_get_string(titles, ++position));
  adw_combo_row_set_selected(row, position);
}

static void
choose_format(const Fixture *f, const char *words)
{
  select_format(f, words);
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

/* What the preview draws: one texture. */
static GskRenderNode *
draw_preview(const Fixture *f)
{
  GtkWidget *preview = GTK_WIDGET(get_preview(f));
  GtkSnapshot *snapshot = gtk_snapshot_new();

  GTK_WIDGET_GET_CLASS(preview)->snapshot(preview, snapshot);
  return gtk_snapshot_free_to_node(snapshot);
}

static GBytes *
get_preview_pixels(const Fixture *f, int *width, int *height)
{
  g_autoptr(GskRenderNode) node = draw_preview(f);
  GdkTexture *texture = gsk_texture_node_get_texture(node);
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
  ember_search_set_text(ember_document_get_search(f->document), "read");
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
  rendered = ember_preview_new(svg, 1200, 8000, &error);
  g_assert_no_error(error);
  g_assert_cmpint(rendered->width, ==, 600);
  g_assert_cmpint(cairo_image_surface_get_height(rendered->surface), ==, height);
  g_assert_cmpmem(cairo_image_surface_get_data(rendered->surface), (gsize) width * height * 4,
                  g_bytes_get_data(previewed, NULL), g_bytes_get_size(previewed));
}

static void
type_number(const Fixture *f, const char *id, const char *text)
{
  GtkSpinButton *field = ember_harness_find(f->dialog, GTK_TYPE_SPIN_BUTTON, id);

  gtk_editable_set_text(GTK_EDITABLE(field), text);
  gtk_spin_button_update(field);
  ember_harness_wait();
}

static void
test_subtitle_depth_and_least_width(Fixture *f, gconstpointer data)
{
  g_autoptr(GBytes) svg = NULL;
  const char *text;

  open_dialog(f, TRUE);
  g_assert_cmpstr(
      gtk_editable_get_text(ember_harness_find(f->dialog, GTK_TYPE_SPIN_BUTTON, "depth")), ==,
      "Fit");
  gtk_editable_set_text(ember_harness_find(f->dialog, ADW_TYPE_ENTRY_ROW, "subtitle"), "<Monday>");
  type_number(f, "width", "1000");
  type_number(f, "depth", "2");
  /* "idle" has a fifth of the width, and "draw" three tenths. */
  type_number(f, "min_width", "250");
  svg = save(f, "out.svg");
  text = g_bytes_get_data(svg, NULL);
  ember_assert_contains(text, "id=\"subtitle\">&lt;Monday&gt;<");
  ember_assert_contains(text, "<title>draw");
  g_assert_null(strstr(text, "<title>fill"));
  g_assert_null(strstr(text, "<title>idle"));
}

/* The picture itself refuses, so that no SVG is built in vain. */
static void
test_refused_early(Fixture *f, gconstpointer data)
{
  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(f->view)->get_picture(f->view);
  const EmberPictureSetup setup = { "", 20000, .format = EMBER_PICTURE_PNG, .scale = 2 };
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_picture_write_svg(picture, &setup, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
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
open_document(Fixture *f, const char *path)
{
  ember_document_open(f->document, (const char *const[]){ path, NULL });
  ember_harness_wait();
}

static void
assert_same_as_convert(Fixture *f, const char *path, const char *title, const char *id)
{
  g_autoptr(GSubprocess) convert = g_subprocess_new(
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL,
      g_test_get_filename(G_TEST_BUILT, "..", "src", "cli", "emberscope-cli", NULL), "convert",
      path, "--hide", "parse", "--to", id, NULL);
  g_autoptr(GBytes) converted = NULL;
  g_autoptr(GBytes) messages = NULL;
  g_autoptr(GBytes) saved = NULL;
  g_autoptr(GString) notes = g_string_new("applied.\n\n");
  g_autoptr(GPtrArray) labels = NULL;
  guint n_matches = 0;

  g_assert_true(g_subprocess_communicate(convert, NULL, NULL, &converted, &messages, NULL));
  g_assert_true(g_subprocess_get_successful(convert));
  g_string_append_len(notes, g_bytes_get_data(messages, NULL), (gssize) g_bytes_get_size(messages));
  g_string_replace(notes, "emberscope-cli: note: ", "", 0);
  if (g_bytes_get_size(messages) == 0)
    g_string_append(notes, "This format holds all that the profile has.");

  open_dialog(f, FALSE);
  choose_format(f, title);
  labels = ember_harness_find_all(f->dialog, GTK_TYPE_LABEL);
  g_strchomp(notes->str);
  for (guint i = 0; i < labels->len; i++)
    n_matches += g_str_has_suffix(gtk_label_get_text(labels->pdata[i]), notes->str);
  if (n_matches != 1)
    g_test_fail_printf("As %s, the dialog does not end its notes in: %s", id, notes->str);
  saved = save(f, "out");
  if (!g_bytes_equal(saved, converted))
    g_test_fail_printf("As %s, the files differ for %s", id, path);
}

static void
test_same_as_convert(Fixture *f, gconstpointer data)
{
  const char *const paths[] = {
    ember_harness_write("threads", TWO_THREADS),
    /* Stacks with times and addresses, which convert reads only for a format that holds them. */
    ember_harness_write("samples", "shop 7 2.0: 5 cycles:\n\t30 read+0x1 (/shop)\n"
                                   "\t20 parse+0x1 (/shop)\n\t10 main+0x1 (/shop)\n\n"
                                   "shop 7 1.0: 3 cycles:\n\t11 main+0x2 (/shop)\n\n"
                                   "shop 8 3.0: 2 cycles:\n\t31 read+0x2 (/shop)\n\n"),
  };

  for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
    open_document(f, paths[i]);
    ember_test_add_filter(f->document, EMBER_FILTER_HIDE, "parse");
    ember_harness_wait();
    assert_same_as_convert(f, paths[i], "Folded", "folded");
    assert_same_as_convert(f, paths[i], "Callgrind", "callgrind");
    assert_same_as_convert(f, paths[i], "pprof", "pprof");
    assert_same_as_convert(f, paths[i], "speedscope", "speedscope");
  }
}

static void
test_waits_for_positions(Fixture *f, gconstpointer data)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(GBytes) at_once = NULL;
  g_autoptr(GBytes) later = NULL;

  ember_document_open(f->document, (const char *const[]){ path, NULL });
  while (ember_document_get_state(f->document) == EMBER_DOCUMENT_LOADING)
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(ember_document_await_positions(f->document));
  present(f, NULL);
  select_format(f, "Callgrind");
  at_once = save(f, "out");
  g_assert_nonnull(
      g_strstr_len(g_bytes_get_data(at_once, NULL), (gssize) g_bytes_get_size(at_once), "jump=2"));

  g_assert_false(ember_document_await_positions(f->document));
  open_dialog(f, FALSE);
  choose_format(f, "Callgrind");
  later = save(f, "out");
  g_assert_true(g_bytes_equal(at_once, later));
}

static void
test_input_is_kept(Fixture *f, gconstpointer data)
{
  static const char *const formats[] = { "SVG", "Folded" };
  const char *path = ember_document_get_run(f->document, 0)->paths[0];

  open_dialog(f, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
    choose_format(f, formats[i]);
    ember_export_dialog_save(f->dialog, path);
    ember_harness_wait();
    ember_assert_shown(f->dialog, "would overwrite");
    ember_assert_file(path, stacks);
  }
  ember_harness_screenshot(f->dialog, "export-over-input");
  close_dialog(f);
}

static void
test_full_command(Fixture *f, gconstpointer data)
{
  static const char *const formats[] = { "SVG", "Callgrind" };

  open_document(f, ember_harness_write("run", "cmd: ./shop hunter2\nevents: Ir\nfn=main\n1 1\n"));
  for (guint i = 0; i < 2 * G_N_ELEMENTS(formats); i++) {
    g_autoptr(GBytes) file = NULL;
    g_autofree char *text = NULL;

    open_dialog(f, TRUE);
    choose_format(f, formats[i / 2]);
    if (i % 2 == 1)
      gtk_switch_set_active(ember_harness_find(f->dialog, GTK_TYPE_SWITCH, "full_command"), TRUE);
    file = save(f, "out");
    text = g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    ember_assert_contains(text, "shop");
    g_assert_cmpint(strstr(text, "hunter2") != NULL, ==, i % 2);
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
test_preview_sizes(Fixture *f, gconstpointer data)
{
  graphene_rect_t bounds;
  int room;

  open_on_plain(f, "width='120' height='40'");
  bounds = ember_export_preview_get_bounds(get_preview(f));
  g_assert_cmpfloat(bounds.size.width, ==, 120);
  g_assert_cmpfloat(bounds.size.height, ==, 40);
  room = gtk_widget_get_height(GTK_WIDGET(get_preview(f)));
  close_dialog(f);

  open_on_plain(f, "width='2000' height='2000'");
  g_assert_cmpfloat(ember_export_preview_get_bounds(get_preview(f)).size.height, ==, room);
  g_assert_false(ember_export_preview_is_cut(get_preview(f)));
  close_dialog(f);

  open_on_plain(f, "width='300' height='600'");
  g_assert_cmpfloat(ember_export_preview_get_bounds(get_preview(f)).size.height, ==, room);
  close_dialog(f);

  /* A tall one keeps the width, and scrolls. */
  for (int is_huge = 0; is_huge <= 1; is_huge++) {
    open_on_plain(f, is_huge ? "width='1200' height='500000'" : "width='1200' height='6000'");
    bounds = ember_export_preview_get_bounds(get_preview(f));
    g_assert_cmpfloat(bounds.size.width, ==, gtk_widget_get_width(GTK_WIDGET(get_preview(f))));
    g_assert_cmpfloat(bounds.size.height, >, 4 * room);
    g_assert_cmpint(ember_harness_shows_text(f->dialog, "only the top"), ==, is_huge);
    close_dialog(f);
  }
}

static void
test_no_preview(Fixture *f, gconstpointer data)
{
  const char *path = ember_harness_write("kept.svg", "older");

  open_on_plain(f, NULL);
  choose_format(f, "PNG");
  g_assert_true(ember_harness_shows_text(f->dialog, "Out of <ink>"));
  g_assert_false(ember_harness_shows_text(f->dialog, "Drawing…"));
  ember_harness_screenshot(f->dialog, "export-no-preview");
  ember_export_dialog_save(f->dialog, path);
  ember_harness_wait();
  ember_assert_file(path, "older");
  close_dialog(f);
}

static void
test_full_disk(Fixture *f, gconstpointer data)
{
  static const char *const formats[] = { "SVG",       "PNG",   "PDF",       "Folded",
                                         "Callgrind", "pprof", "speedscope" };
  const char *path = ember_harness_write("kept", "older");

  open_dialog(f, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
    choose_format(f, formats[i]);
    g_assert_false(ember_harness_shows_text(f->dialog, path));
    ember_harness_set_disk_full(TRUE);
    ember_export_dialog_save(f->dialog, path);
    ember_harness_wait();
    ember_harness_set_disk_full(FALSE);
    g_assert_nonnull(f->dialog);
    g_assert_true(ember_harness_shows_text(f->dialog, path));
    ember_assert_file(path, "older");
  }
  close_dialog(f);
}

static void
test_too_large_for_png(Fixture *f, gconstpointer data)
{
  const char *path = ember_harness_write("kept.png", "older");

  open_on_plain(f, "width='1200' height='500000'");
  choose_format(f, "PNG");
  ember_export_dialog_save(f->dialog, path);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(f->dialog, "too large for PNG"));
  ember_assert_file(path, "older");
  close_dialog(f);
}

static void
test_save_while_picture(Fixture *f, gconstpointer data)
{
  GtkEditable *title;
  g_autoptr(GBytes) svg = NULL;

  open_dialog(f, TRUE);
  title = ember_harness_find(f->dialog, ADW_TYPE_ENTRY_ROW, "title");
  gtk_editable_set_text(title, "First");
  gtk_editable_set_text(title, "Second");
  svg = save(f, "out.svg");
  ember_assert_contains((const char *) g_bytes_get_data(svg, NULL), ">Second<");
}

static void
test_chooser(Fixture *f, gconstpointer data)
{
  g_autofree char *name = NULL;
  GtkDialog *chooser;

#ifdef __SANITIZE_ADDRESS__
  g_test_skip("GTK's file chooser leaks, in libcloudproviders and in listing folders");
  return;
#endif
  open_dialog(f, TRUE);
  gtk_editable_set_text(ember_harness_find(f->dialog, GTK_TYPE_SPIN_BUTTON, "width"), "700");
  ember_harness_activate(f->dialog, "export.choose-file");
  g_assert_true(ember_harness_shows_text(f->dialog, "700 × "));
  chooser = ember_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG);
  name = gtk_file_chooser_get_current_name(GTK_FILE_CHOOSER(chooser));
  g_assert_cmpstr(name, ==, "a.folded.svg");
  gtk_dialog_response(chooser, GTK_RESPONSE_CANCEL);
  ember_harness_wait();
  g_assert_null(ember_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));

  /* It can be opened again, and goes with the dialog. */
  ember_harness_activate(f->dialog, "export.choose-file");
  g_assert_nonnull(ember_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
  close_dialog(f);
  g_assert_null(ember_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
}

static void
test_cancel_while_picture(Fixture *f, gconstpointer data)
{
  open_dialog(f, TRUE);
  gtk_switch_set_active(ember_harness_find(f->dialog, GTK_TYPE_SWITCH, "dark"), TRUE);
  close_dialog(f);
}

static void
test_cancel_while_saving(Fixture *f, gconstpointer data)
{
  const char *path = ember_harness_write("either.svg", "older");
  g_autofree char *text = NULL;

  open_dialog(f, TRUE);
  ember_export_dialog_save(f->dialog, path);
  close_dialog(f);
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_true(g_str_equal(text, "older") || g_str_has_suffix(text, "</svg>\n"));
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
  add("/export-dialog/subtitle-depth-and-least-width", EMBER_LAYOUT_FLAME,
      test_subtitle_depth_and_least_width);
  add("/export-dialog/refused-early", EMBER_LAYOUT_FLAME, test_refused_early);
  add("/export-dialog/png-and-pdf", EMBER_LAYOUT_FLAME, test_png_and_pdf);
  add("/export-dialog/data", EMBER_LAYOUT_FLAME, test_data);
  add("/export-dialog/same-as-convert", EMBER_LAYOUT_FLAME, test_same_as_convert);
  add("/export-dialog/waits-for-positions", EMBER_LAYOUT_FLAME, test_waits_for_positions);
  add("/export-dialog/input-is-kept", EMBER_LAYOUT_FLAME, test_input_is_kept);
  add("/export-dialog/full-command", EMBER_LAYOUT_FLAME, test_full_command);
  add("/export-dialog/failure", EMBER_LAYOUT_FLAME, test_failure);
  add("/export-dialog/cancel-while-drawing", EMBER_LAYOUT_FLAME, test_cancel_while_picture);
  add("/export-dialog/cancel-while-saving", EMBER_LAYOUT_FLAME, test_cancel_while_saving);
  add("/export-dialog/preview-sizes", EMBER_LAYOUT_FLAME, test_preview_sizes);
  add("/export-dialog/no-preview", EMBER_LAYOUT_FLAME, test_no_preview);
  add("/export-dialog/full-disk", EMBER_LAYOUT_FLAME, test_full_disk);
  add("/export-dialog/too-large-for-png", EMBER_LAYOUT_FLAME, test_too_large_for_png);
  add("/export-dialog/save-while-drawing", EMBER_LAYOUT_FLAME, test_save_while_picture);
  add("/export-dialog/chooser", EMBER_LAYOUT_FLAME, test_chooser);
  return ember_harness_run();
}
