/* The columns of an EmberTable: their cells, their widths and their sort arrows. */
#include "ember-table-private.h"

/* In pixels: around a cell's text, and around a title with its sort arrow. */
#define CELL_MARGIN 15
#define TITLE_MARGIN 16
#define ARROW_WIDTH 12

/* The key under which a bound cell keeps its GtkListItem. */
#define ITEM_KEY "ember-item"

guint
ember_table_get_cell_row(GtkWidget *cell)
{
  GtkListItem *item = g_object_get_data(G_OBJECT(cell), ITEM_KEY);

  return item != NULL ? gtk_list_item_get_position(item) : EMBER_NO_ROW;
}

static int
measure_text(EmberTable *self, const char *text)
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
measure_column(const EmberTableColumn *column)
{
  const int digits = measure_text(column->table, "0000000000") * (int) column->needed_width / 10;
  const char *title = column->title;
  int title_width = 0;

  if (title != NULL && *title != '\0')
    title_width = measure_text(column->table, title) + TITLE_MARGIN +
                  (column->spec.sortable ? ARROW_WIDTH : 0);
  return MAX(digits + CELL_MARGIN, title_width);
}

static void
fit_column(EmberTableColumn *column)
{
  column->width = measure_column(column);
  if (column->column != NULL)
    gtk_column_view_column_set_fixed_width(column->column, column->width - column->given_up);
}

void
ember_table_fit_columns(EmberTable *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    fit_column(self->columns->pdata[i]);
}

/* The width of a number in digits, of which a separator takes about half. */
static guint
count_digits(const char *text)
{
  guint halves = 0;

  for (const char *c = text; c != NULL && *c != '\0'; c = g_utf8_next_char(c))
    halves += strchr(",. ", *c) != NULL ? 1 : strchr("%+mM", *c) != NULL ? 3 : 2;
  return (halves + 2) / 2;
}

/* Returns the width that the cell needs, in digits, if it holds a number. */
static guint
update_cell(const EmberTableColumn *column, GtkWidget *cell)
{
  const guint row = ember_table_get_cell_row(cell);
  EmberCellContent content;

  gtk_widget_set_child_visible(cell, row < ember_table_get_length(column->table));
  if (!gtk_widget_get_child_visible(cell))
    return 0;
  if (column->spec.bind != NULL) {
    column->spec.bind(column->owner, row, column->spec.id, cell);
    return 0;
  }
  ember_table_fill(column, row, &content);
  ember_cell_set_content(EMBER_CELL(cell), &content);
  if (column->spec.kind != EMBER_CELL_NUMBER)
    return 0;
  return count_digits(content.text) +
         (content.detail != NULL ? 1 + count_digits(content.detail) : 0);
}

static void
set_needed_width(EmberTableColumn *column, guint digits)
{
  if (column->needed_width == digits)
    return;
  column->needed_width = digits;
  fit_column(column);
}

/* A number is never cut short: its column grows from @digits to hold the widest that is bound. */
static void
update_column(EmberTableColumn *column, guint digits)
{
  GHashTableIter iter;
  gpointer cell;

  if (column->column == NULL)
    return;
  g_hash_table_iter_init(&iter, column->cells);
  while (g_hash_table_iter_next(&iter, &cell, NULL)) {
    const guint needed = update_cell(column, cell);

    digits = MAX(digits, needed);
  }
  set_needed_width(column, digits);
}

void
ember_table_refresh(EmberTable *self)
{
  for (guint i = 0; i < self->columns->len; i++) {
    EmberTableColumn *column = self->columns->pdata[i];

    update_column(column, column->spec.width);
  }
}

void
ember_table_reorder(EmberTable *self)
{
  for (guint i = 0; i < self->columns->len; i++) {
    EmberTableColumn *column = self->columns->pdata[i];

    update_column(column, column->needed_width);
  }
}

static void
bind_cell(GtkSignalListItemFactory *factory, GtkListItem *item, EmberTableColumn *column)
{
  GtkWidget *cell = gtk_list_item_get_child(item);
  guint needed;

  if (cell == NULL) {
    cell = column->spec.create != NULL ? column->spec.create(column->owner)
                                       : ember_cell_new(column->spec.kind);
    gtk_list_item_set_child(item, cell);
  }
  g_object_set_data(G_OBJECT(cell), ITEM_KEY, item);
  g_hash_table_add(column->cells, cell);
  needed = update_cell(column, cell);
  set_needed_width(column, MAX(needed, column->needed_width));
}

static void
unbind_cell(GtkSignalListItemFactory *factory, GtkListItem *item, EmberTableColumn *column)
{
  GtkWidget *cell = gtk_list_item_get_child(item);

  if (cell == NULL)
    return;
  g_object_set_data(G_OBJECT(cell), ITEM_KEY, NULL);
  g_hash_table_remove(column->cells, cell);
}

/* GTK 4.8 does not tell which column a view is sorted by. So the view's sorter is asked to compare
 * two objects, and the first column's sorter that it calls gives itself away. */
static int
reveal_column(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberTableColumn *column = data;

  column->table->sort_column = column->spec.id;
  return -1;
}

void
ember_table_follow_sorter(EmberTable *self)
{
  if (self->setting_sort)
    return;
  self->sort_column = -1;
  self->sort_reversed = gtk_sorter_compare(gtk_column_view_get_sorter(self->view), self,
                                           self->view) == GTK_ORDERING_LARGER;
  g_signal_emit_by_name(self, "sort-changed");
}

int
ember_table_get_sort(EmberTable *self, gboolean *reversed)
{
  if (reversed != NULL)
    *reversed = self->sort_reversed;
  return self->sort_column;
}

static void
show_sort_arrow(EmberTable *self)
{
  const EmberTableColumn *found = ember_table_find_column(self, self->sort_column);

  self->setting_sort = TRUE;
  /* Sorting by another column would leave the arrow of the one before. */
  gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
  if (found != NULL && found->column != NULL)
    gtk_column_view_sort_by_column(self->view, found->column,
                                   self->sort_reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->setting_sort = FALSE;
}

void
ember_table_set_sort(EmberTable *self, int column, gboolean reversed)
{
  self->sort_column = column;
  self->sort_reversed = reversed;
  show_sort_arrow(self);
}

/* GTK has no call that reaches a column's header, but the newest is the last in the first row. */
static void
dress_header(const EmberTableColumn *column)
{
  GtkWidget *headers = gtk_widget_get_first_child(GTK_WIDGET(column->table->view));
  GtkWidget *header = gtk_widget_get_last_child(headers);

  if (header == NULL)
    return;
  gtk_widget_set_tooltip_text(header, column->spec.tooltip);
  if (column->spec.kind == EMBER_CELL_NUMBER) {
    GtkWidget *box = gtk_widget_get_first_child(header);

    gtk_widget_add_css_class(header, "number");
    /* The arrow goes before the title, which then ends where the numbers do. */
    gtk_widget_set_halign(box, GTK_ALIGN_END);
    if (GTK_IS_BOX(box))
      gtk_box_reorder_child_after(GTK_BOX(box), gtk_widget_get_last_child(box), NULL);
  }
}

static void
put_in_view(EmberTableColumn *column)
{
  EmberTable *self = column->table;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  guint position = 0;

  for (guint i = 0; self->columns->pdata[i] != column; i++)
    position += ((const EmberTableColumn *) self->columns->pdata[i])->column != NULL;
  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), column);
  g_signal_connect(factory, "unbind", G_CALLBACK(unbind_cell), column);

  column->column = gtk_column_view_column_new(column->title, factory);
  gtk_column_view_column_set_expand(column->column, column->spec.expand);
  gtk_column_view_column_set_resizable(column->column, column->spec.create == NULL);
  if (column->spec.sortable) {
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(reveal_column, column, NULL));

    gtk_column_view_column_set_sorter(column->column, sorter);
  }
  fit_column(column);
  gtk_column_view_insert_column(self->view, position, column->column);
  dress_header(column);
  if (column->spec.id == self->sort_column)
    show_sort_arrow(self);
}

/* GTK 4.8 would keep the room and the widgets of a column that is merely hidden. */
static void
take_out_of_view(EmberTableColumn *column)
{
  EmberTable *self = column->table;

  self->setting_sort = TRUE;
  gtk_column_view_remove_column(self->view, column->column);
  self->setting_sort = FALSE;
  g_clear_object(&column->column);
  g_hash_table_remove_all(column->cells);
}

/* Names give up to half of their room, if that spares the table from scrolling sideways. */
static void
squeeze(EmberTableColumn *column, int lacking)
{
  const int given_up = lacking > 0 && lacking <= column->width / 2 ? lacking : 0;

  if (column->given_up == given_up)
    return;
  column->given_up = given_up;
  fit_column(column);
}

void
ember_table_make_room(EmberTable *self)
{
  const int width = gtk_widget_get_width(GTK_WIDGET(self));
  int room = width > 0 ? width : G_MAXINT;

  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];

    if (column->wanted && !column->spec.gives_way)
      room -= column->width;
  }
  for (guint i = 0; i < self->columns->len; i++) {
    EmberTableColumn *column = self->columns->pdata[i];

    if (column->spec.expand && column->spec.kind != EMBER_CELL_NUMBER)
      squeeze(column, -room);
  }
  for (guint i = 0; i < self->columns->len; i++) {
    EmberTableColumn *column = self->columns->pdata[i];
    gboolean shown = column->wanted;

    if (shown && column->spec.gives_way) {
      const EmberTableColumn *next = column->spec.needs_next && i + 1 < self->columns->len
                                         ? self->columns->pdata[i + 1]
                                         : NULL;

      shown = room >= column->width + (next != NULL ? next->width : 0);
      room = shown ? room - column->width : -1;
    }
    if (shown && column->column == NULL)
      put_in_view(column);
    else if (!shown && column->column != NULL)
      take_out_of_view(column);
  }
}

void
ember_table_add_column(EmberTable *self, const EmberColumn *column, gpointer owner)
{
  EmberTableColumn *added = g_new(EmberTableColumn, 1);

  *added = (EmberTableColumn){
    .spec = *column,
    .owner = owner,
    .table = self,
    .title = g_strdup(column->title),
    .cells = g_hash_table_new(NULL, NULL),
    .wanted = TRUE,
    .needed_width = column->width,
  };
  g_ptr_array_add(self->columns, added);
  put_in_view(added);
}

EmberTableColumn *
ember_table_find_column(EmberTable *self, int id)
{
  for (guint i = 0; i < self->columns->len; i++) {
    EmberTableColumn *column = self->columns->pdata[i];

    if (column->spec.id == id)
      return column;
  }
  return NULL;
}

gboolean
ember_table_get_column_visible(EmberTable *self, int column)
{
  const EmberTableColumn *found = ember_table_find_column(self, column);

  return found != NULL && found->wanted;
}

void
ember_table_set_column_visible(EmberTable *self, int column, gboolean visible)
{
  EmberTableColumn *found = ember_table_find_column(self, column);

  g_return_if_fail(found != NULL);

  if (found->wanted == (visible != FALSE))
    return;
  found->wanted = visible != FALSE;
  ember_table_make_room(self);
}

void
ember_table_set_column_title(EmberTable *self, int column, const char *title)
{
  EmberTableColumn *found = ember_table_find_column(self, column);

  g_return_if_fail(found != NULL);

  if (g_strcmp0(title, found->title) == 0)
    return;
  g_free(found->title);
  found->title = g_strdup(title);
  if (found->column != NULL)
    gtk_column_view_column_set_title(found->column, title);
  fit_column(found);
}

void
ember_table_remove_columns(EmberTable *self)
{
  ember_table_set_sort(self, -1, FALSE);
  while (self->columns->len > 0) {
    g_autofree EmberTableColumn *column =
        g_ptr_array_steal_index(self->columns, self->columns->len - 1);

    if (column->column != NULL)
      take_out_of_view(column);
    g_free(column->title);
    g_hash_table_unref(column->cells);
  }
}
