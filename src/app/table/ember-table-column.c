#include "ember-table-column.h"

#include "ember-gtk-internals.h"

/* In pixels: around a cell's text, and around a title with its sort arrow. */
#define CELL_MARGIN 15
#define TITLE_MARGIN 16
#define ARROW_WIDTH 12

struct _EmberTableColumn {
  EmberColumn spec; /* owns its title */
  gpointer owner;
  GtkColumnView *view;
  EmberTableRows *rows;
  GString *scratch;

  gboolean wanted;
  GtkColumnViewColumn *view_column;
  GHashTable *cells;  /* the widgets that are bound to a row */
  guint needed_width; /* in digits: the owner's wish, or the widest number so far */
  int width;          /* in pixels */
  int given_up;       /* of that width, in a table that is too narrow */
};

void
ember_table_column_fill(const EmberTableColumn *self, guint row, EmberCellContent *content)
{
  *content = (EmberCellContent){ .scratch = g_string_truncate(self->scratch, 0) };
  if (self->spec.fill != NULL)
    self->spec.fill(self->owner, row, self->spec.id, content);
}

static int
measure_text(const EmberTableColumn *self, const char *text)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->view), text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  int width;

  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static int
measure_column(const EmberTableColumn *self)
{
  const int digits = measure_text(self, "0000000000") * (int) self->needed_width / 10;
  const char *title = self->spec.title;
  int title_width = 0;

  if (title != NULL && *title != '\0')
    title_width =
        measure_text(self, title) + TITLE_MARGIN + (self->spec.sortable ? ARROW_WIDTH : 0);
  return MAX(digits + CELL_MARGIN, title_width);
}

void
ember_table_column_measure(EmberTableColumn *self)
{
  self->width = measure_column(self);
  if (self->view_column != NULL)
    gtk_column_view_column_set_fixed_width(self->view_column, self->width - self->given_up);
}

/* Returns the width that the cell needs, in digits, if it holds a number. */
static guint
update_cell(const EmberTableColumn *self, GtkWidget *cell)
{
  const guint row = ember_table_rows_get_cell_row(cell);
  EmberCellContent content;

  gtk_widget_set_child_visible(cell, row < ember_table_rows_get_length(self->rows));
  if (!gtk_widget_get_child_visible(cell))
    return 0;
  if (self->spec.bind != NULL) {
    self->spec.bind(self->owner, row, self->spec.id, cell);
    return 0;
  }
  ember_table_column_fill(self, row, &content);
  ember_cell_set_content(EMBER_CELL(cell), &content);
  if (self->spec.kind != EMBER_CELL_NUMBER)
    return 0;
  return ember_count_digits(content.text) +
         (content.detail != NULL ? 1 + ember_count_digits(content.detail) : 0);
}

static void
set_needed_width(EmberTableColumn *self, guint digits)
{
  if (self->needed_width == digits)
    return;
  self->needed_width = digits;
  ember_table_column_measure(self);
}

static void
bind_cell(GtkSignalListItemFactory *factory, GtkListItem *item, EmberTableColumn *self)
{
  GtkWidget *cell = gtk_list_item_get_child(item);
  guint needed;

  if (cell == NULL) {
    cell = self->spec.create != NULL ? self->spec.create(self->owner)
                                     : ember_cell_new(self->spec.kind);
    gtk_list_item_set_child(item, cell);
  }
  ember_table_rows_bind_cell(cell, item);
  g_hash_table_add(self->cells, cell);
  needed = update_cell(self, cell);
  set_needed_width(self, MAX(needed, self->needed_width));
}

static void
unbind_cell(GtkSignalListItemFactory *factory, GtkListItem *item, EmberTableColumn *self)
{
  GtkWidget *cell = gtk_list_item_get_child(item);

  if (cell == NULL)
    return;
  ember_table_rows_bind_cell(cell, NULL);
  g_hash_table_remove(self->cells, cell);
}

void
ember_table_column_refresh(EmberTableColumn *self, gboolean may_shrink)
{
  guint digits = may_shrink ? self->spec.width : self->needed_width;
  GHashTableIter iter;
  gpointer cell;

  if (self->view_column == NULL)
    return;
  g_hash_table_iter_init(&iter, self->cells);
  while (g_hash_table_iter_next(&iter, &cell, NULL)) {
    const guint needed = update_cell(self, cell);

    digits = MAX(digits, needed);
  }
  set_needed_width(self, digits);
}

static void
style_header(const EmberTableColumn *self, GtkWidget *header)
{
  gtk_widget_set_tooltip_text(header, self->spec.tooltip);
  if (self->spec.kind == EMBER_CELL_NUMBER) {
    gtk_widget_add_css_class(header, "number");
    ember_column_header_align_end(header);
  }
}

static void
put_in_view(EmberTableColumn *self, guint position)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  GtkWidget *header;

  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), self);
  g_signal_connect(factory, "unbind", G_CALLBACK(unbind_cell), self);
  self->view_column = gtk_column_view_column_new(self->spec.title, factory);
  gtk_column_view_column_set_expand(self->view_column, self->spec.expand);
  gtk_column_view_column_set_resizable(self->view_column, self->spec.create == NULL);
  if (self->spec.sortable)
    ember_column_view_column_make_sortable(self->view_column);
  ember_table_column_measure(self);
  gtk_column_view_insert_column(self->view, position, self->view_column);
  header = ember_column_view_get_newest_header(self->view);
  if (header != NULL)
    style_header(self, header);
}

/* GTK 4.8 would keep the room and the widgets of a column that is merely hidden. */
static void
take_out_of_view(EmberTableColumn *self)
{
  if (self->view_column == NULL)
    return;
  gtk_column_view_remove_column(self->view, self->view_column);
  g_clear_object(&self->view_column);
  g_hash_table_remove_all(self->cells);
}

EmberColumnFit
ember_table_column_get_fit(const EmberTableColumn *self)
{
  return (EmberColumnFit){
    .width = self->width,
    .wanted = self->wanted,
    .gives_way = self->spec.gives_way,
    .needs_next = self->spec.needs_next,
    .can_shrink = self->spec.expand && self->spec.kind != EMBER_CELL_NUMBER,
  };
}

void
ember_table_column_apply_fit(EmberTableColumn *self, const EmberColumnFit *fit, guint position)
{
  if (self->given_up != fit->given_up) {
    self->given_up = fit->given_up;
    ember_table_column_measure(self);
  }
  if (!fit->shown)
    take_out_of_view(self);
  else if (self->view_column == NULL)
    put_in_view(self, position);
}

GtkColumnViewColumn *
ember_table_column_get_view_column(const EmberTableColumn *self)
{
  return self->view_column;
}

const EmberColumn *
ember_table_column_get_spec(const EmberTableColumn *self)
{
  return &self->spec;
}

void
ember_table_column_set_title(EmberTableColumn *self, const char *title)
{
  if (g_strcmp0(title, self->spec.title) == 0)
    return;
  g_free((char *) self->spec.title);
  self->spec.title = g_strdup(title);
  if (self->view_column != NULL)
    gtk_column_view_column_set_title(self->view_column, title);
  ember_table_column_measure(self);
}

gboolean
ember_table_column_is_wanted(const EmberTableColumn *self)
{
  return self->wanted;
}

void
ember_table_column_set_wanted(EmberTableColumn *self, gboolean wanted)
{
  self->wanted = wanted;
}

EmberTableColumn *
ember_table_column_new(const EmberColumn *spec, gpointer owner, GtkColumnView *view,
                       EmberTableRows *rows)
{
  EmberTableColumn *self = g_new(EmberTableColumn, 1);

  *self = (EmberTableColumn){
    .spec = *spec,
    .owner = owner,
    .view = view,
    .rows = rows,
    .scratch = g_string_new(NULL),
    .wanted = TRUE,
    .cells = g_hash_table_new(NULL, NULL),
    .needed_width = spec->width,
  };
  self->spec.title = g_strdup(spec->title);
  return self;
}

void
ember_table_column_free(EmberTableColumn *self)
{
  take_out_of_view(self);
  g_free((char *) self->spec.title);
  g_string_free(self->scratch, TRUE);
  g_hash_table_unref(self->cells);
  g_free(self);
}
