/* A nested treemap, squarified after Bruls, Huizing and van Wijk. A frame's area is shared between
 * its children and its own cost.
 *
 * Headers and margins keep their size under zoom, so zooming changes the shape of what they
 * enclose. Strips are therefore chosen for the shape that a box has at a scale of 1, and nothing
 * jumps about. */
#include "ember-layout-private.h"

#include <math.h>

#define MARGIN 3.0
#define MIN_NEST_SIZE 26.0
#define MIN_HEADED_WIDTH 56.0
#define MIN_HEADED_ROWS 2.4
/* A frame that hands this much on to one child gets a tab and no box of its own. Otherwise the
 * headers of a deep stack would take all the room. */
#define PASSING_SHARE 0.95
/* A tab is about as wide as its name. These are in row heights. */
#define TAB_PADDING 1.3
#define TAB_PER_BYTE 0.34
#define GAP_MARK_WIDTH 1.3
#define MIN_TAB_SQUEEZE 0.55
#define MAX_TAB_BYTES 22
#define MAX_TABS 8U

typedef struct {
  guint32 node;
  guint32 level;
  guint32 run;      /* how many frames right above it were passed over */
  guint around;     /* the index of the box around it, if its level is above 0 */
  gboolean in_nest; /* the box around it has no label */
  EmberRect bounds;
  double plain_width; /* its size at a scale of 1 */
  double plain_height;
} Tile;

/* The children of a frame, with its own cost among them as EMBER_NONE. */
typedef struct {
  const EmberTree *tree;
  EmberChildren children;
  guint32 own_index;
  gint64 own_weight;
} Items;

typedef struct {
  EmberLayout *layout;
  GArray *pending; /* Tile */
  Tile area;       /* what is being shared out */
  gboolean passes; /* its frame has no box */
  Items items;
  guint32 budget; /* the frames that may still be opened */
} Walk;

static guint32
get_item(const Items *items, guint32 index)
{
  if (index == items->own_index)
    return EMBER_NONE;
  return ember_children_get(&items->children, index - (index > items->own_index));
}

static gint64
get_weight(const Items *items, guint32 index)
{
  const guint32 node = get_item(items, index);

  return node == EMBER_NONE ? items->own_weight : ember_tree_get_node(items->tree, node)->weight;
}

static Items
list_items(EmberLayout *self, guint32 node)
{
  Items items = { .tree = self->tree, .children = ember_layout_get_children(self, node) };

  items.own_weight = ember_tree_get_node(self->tree, node)->weight - items.children.weight;
  items.own_index =
      self->order == EMBER_ORDER_HEAVIEST && items.own_weight > 0 ? 0 : items.children.count;
  while (items.own_index < items.children.count &&
         ember_tree_get_node(self->tree, items.children.first + items.own_index)->weight >=
             items.own_weight)
    items.own_index++;
  return items;
}

static gboolean
is_in_view(const EmberViewport *viewport, EmberRect bounds)
{
  return bounds.x + bounds.width > 0 && bounds.x < viewport->width &&
         bounds.y + bounds.height > 0 && bounds.y < viewport->height;
}

static gboolean
can_be_seen(const EmberViewport *viewport, EmberRect bounds)
{
  return MIN(bounds.width, bounds.height) >= viewport->min_size && is_in_view(viewport, bounds);
}

/* From the area at a scale of 1 to the viewport. */
static EmberRect
magnify(const Tile *area, EmberRect plain)
{
  const double across = area->bounds.width / area->plain_width;
  const double down = area->bounds.height / area->plain_height;

  return (EmberRect){ area->bounds.x + plain.x * across, area->bounds.y + plain.y * down,
                      plain.width * across, plain.height * down };
}

/* Marks the absorbed part of @own_weight, at the right of the @bounds that it has. */
static void
add_absorbed(EmberLayout *self, guint32 node, guint32 level, EmberRect bounds, gint64 own_weight)
{
  const gint64 absorbed = ember_layout_get_absorbed(self, ember_tree_get_node(self->tree, node));
  const double width = bounds.width * MIN(1, (double) absorbed / (double) own_weight);

  if (width >= 1)
    ember_layout_add_box(
        self, EMBER_BOX_ABSORBED, node, level,
        (EmberRect){ bounds.x + bounds.width - width, bounds.y, width, bounds.height });
}

static void
leave_uncovered(const Walk *walk, EmberRect bounds)
{
  EmberLayout *self = walk->layout;

  if (walk->area.level > 0 && is_in_view(&self->viewport, bounds))
    g_array_index(self->boxes, EmberBox, walk->area.around).uncovered +=
        (float) (MIN(bounds.width, self->viewport.width) *
                 MIN(bounds.height, self->viewport.height));
}

static void
place_item(const Walk *walk, guint32 index, EmberRect plain)
{
  EmberLayout *self = walk->layout;
  const Tile *area = &walk->area;
  Tile tile = {
    .node = get_item(&walk->items, index),
    .level = area->level,
    .around = area->around,
    .in_nest = area->in_nest,
    .bounds = magnify(area, plain),
    .plain_width = plain.width,
    .plain_height = plain.height,
  };

  if (tile.node != EMBER_NONE && walk->passes && tile.node == walk->items.children.first)
    tile.run = area->run + 1;
  if (!can_be_seen(&self->viewport, tile.bounds)) {
    leave_uncovered(walk, tile.bounds);
    return;
  }
  if (tile.node != EMBER_NONE) {
    g_array_append_val(walk->pending, tile);
    return;
  }
  ember_layout_add_box(self, EMBER_BOX_OWN, area->node, area->level, tile.bounds);
  add_absorbed(self, area->node, area->level + 1, tile.bounds, walk->items.own_weight);
}

/* A strip takes items from @start for as long as its worst aspect ratio improves. @side is the
 * strip's length, in units in which an item's area is its weight. Returns the end. */
static guint32
fill_strip(const Items *items, guint32 start, double side, gint64 *weight)
{
  double best = G_MAXDOUBLE;
  double smallest = G_MAXDOUBLE;
  double largest = 0;
  guint32 end = start;

  for (*weight = 0; end <= items->children.count; end++) {
    const gint64 next = get_weight(items, end);
    const double thickness = (double) (*weight + next) / side;
    double worst;

    if (next == 0)
      continue;
    smallest = MIN(smallest, (double) next);
    largest = MAX(largest, (double) next);
    worst = MAX(largest / (thickness * thickness), thickness * thickness / smallest);
    if (worst > best)
      break;
    best = worst;
    *weight += next;
  }
  return end;
}

/* Lays the items from @start to @end along the shorter side of @room, and takes that @share off. */
static void
place_strip(const Walk *walk, guint32 start, guint32 end, gint64 weight, double share,
            EmberRect *room)
{
  const gboolean is_column = room->width >= room->height;
  const double thickness = share * (is_column ? room->width : room->height);
  const EmberRect strip = { room->x, room->y, is_column ? thickness : room->width,
                            is_column ? room->height : thickness };
  const gboolean shows = can_be_seen(&walk->layout->viewport, magnify(&walk->area, strip));
  double along = 0;

  if (!shows)
    leave_uncovered(walk, magnify(&walk->area, strip));
  for (guint32 i = start; i < end && shows; i++) {
    const double length = (double) get_weight(&walk->items, i) / (double) weight *
                          (is_column ? room->height : room->width);

    place_item(walk, i,
               is_column ? (EmberRect){ room->x, room->y + along, thickness, length }
                         : (EmberRect){ room->x + along, room->y, length, thickness });
    along += length;
  }
  *(is_column ? &room->x : &room->y) += thickness;
  *(is_column ? &room->width : &room->height) -= thickness;
}

static void
share_area(const Walk *walk)
{
  EmberLayout *self = walk->layout;
  const Tile *area = &walk->area;
  const double min_size = self->viewport.min_size;
  gint64 left = walk->items.children.weight + walk->items.own_weight;
  const double min_weight =
      (double) left * min_size * min_size / (area->bounds.width * area->bounds.height);
  EmberRect room = { 0, 0, area->plain_width, area->plain_height };

  for (guint32 start = 0, end; left > 0 && start <= walk->items.children.count; start = end) {
    const double side =
        sqrt((double) left * MIN(room.width, room.height) / MAX(room.width, room.height));
    gint64 weight;

    if (!is_in_view(&self->viewport, magnify(area, room)))
      return;
    if (self->order == EMBER_ORDER_HEAVIEST &&
        (double) get_weight(&walk->items, start) < min_weight) {
      if (self->viewport.gather_rest && can_be_seen(&self->viewport, magnify(area, room)))
        ember_layout_add_box(self, EMBER_BOX_REST, area->node, area->level, magnify(area, room));
      else
        leave_uncovered(walk, magnify(area, room));
      return;
    }
    end = fill_strip(&walk->items, start, side, &weight);
    if (weight == 0 || end == start)
      return;
    place_strip(walk, start, end, weight, (double) weight / (double) left, &room);
    left -= weight;
  }
}

static EmberBoxKind
choose_kind(const EmberViewport *viewport, double width, double height)
{
  if (width >= MIN_HEADED_WIDTH && height >= MIN_HEADED_ROWS * viewport->row_height)
    return EMBER_BOX_HEADED;
  /* A box is divided only if it has room for a header. Otherwise its own label is more use. */
  if (width >= MIN_HEADED_WIDTH && height >= viewport->row_height)
    return EMBER_BOX_FRAME;
  return MIN(width, height) >= MIN_NEST_SIZE ? EMBER_BOX_NEST : EMBER_BOX_FRAME;
}

static EmberRect
inset(const EmberViewport *viewport, EmberRect bounds)
{
  const EmberBoxKind kind = choose_kind(viewport, bounds.width, bounds.height);
  const double margin = kind == EMBER_BOX_HEADED ? MARGIN : kind == EMBER_BOX_NEST ? MARGIN - 1 : 0;
  const double top = kind == EMBER_BOX_HEADED ? viewport->row_height : margin;

  /* Painters leave a gap to the right of each box and below it, which adds to those margins. */
  return (EmberRect){ bounds.x + margin, bounds.y + top, bounds.width - 2 * margin,
                      bounds.height - top - margin };
}

static double
measure_tab(const EmberLayout *self, guint32 node)
{
  const gsize length = strnlen(ember_tree_get_name(self->tree, node), MAX_TAB_BYTES);

  return self->viewport.row_height * (TAB_PADDING + TAB_PER_BYTE * (double) length);
}

/* Names the frames of @tile's run in its header, as many of the last ones as fit. Returns FALSE
 * if there are none but its own. */
static gboolean
add_tabs(EmberLayout *self, const Tile *tile)
{
  guint32 nodes[MAX_TABS] = { tile->node };
  EmberRect tab = { tile->bounds.x, tile->bounds.y, 0, self->viewport.row_height };
  double width = measure_tab(self, tile->node);
  double squeeze;
  double gap;
  guint32 count = 1;

  for (; count <= tile->run && count < MAX_TABS; count++) {
    nodes[count] = ember_tree_get_node(self->tree, nodes[count - 1])->parent;
    /* The nearest caller gets a tab even if the names must be cut for it. */
    if ((width + measure_tab(self, nodes[count])) * (count == 1 ? MIN_TAB_SQUEEZE : 1) >
        tile->bounds.width)
      break;
    width += measure_tab(self, nodes[count]);
  }
  if (count < 2)
    return FALSE;
  gap = count <= tile->run ? self->viewport.row_height * GAP_MARK_WIDTH : 0;
  width += gap;
  squeeze = MIN(1, tile->bounds.width / width);
  for (guint32 i = count; i-- > 0; tab.x += tab.width) {
    tab.width = i > 0 ? squeeze * (measure_tab(self, nodes[i]) + (i == count - 1 ? gap : 0))
                      : tile->bounds.x + tile->bounds.width - tab.x;
    ember_layout_add_box(self, i > 0 ? EMBER_BOX_TAB : EMBER_BOX_LAST_TAB, nodes[i],
                         tile->level + 1, tab);
  }
  g_array_index(self->boxes, EmberBox, self->boxes->len - count).follows_gap = gap > 0;
  return TRUE;
}

static gboolean
hands_on(EmberLayout *self, guint32 node)
{
  guint32 heaviest;

  return ember_tree_get_children(self->tree, node, &heaviest) > 0 &&
         (double) ember_tree_get_node(self->tree, heaviest)->weight >=
             PASSING_SHARE * (double) ember_tree_get_node(self->tree, node)->weight;
}

static void
place_tile(Walk *walk, const Tile *tile)
{
  EmberLayout *self = walk->layout;
  const EmberTreeNode *node = ember_tree_get_node(self->tree, tile->node);
  const EmberBoxKind kind = choose_kind(&self->viewport, tile->bounds.width, tile->bounds.height);
  const guint box_index = self->boxes->len;

  walk->area = *tile;
  if (kind == EMBER_BOX_FRAME || walk->budget == 0 ||
      (!node->has_children && (tile->run == 0 || kind == EMBER_BOX_NEST))) {
    ember_layout_add_box(self, EMBER_BOX_FRAME, tile->node, tile->level, tile->bounds);
    add_absorbed(self, tile->node, tile->level + 1, tile->bounds, node->weight);
    return;
  }

  walk->budget--;
  /* One box without a label shows what belongs together. More of them inside each other add
   * nothing. */
  walk->passes = hands_on(self, tile->node) || (kind == EMBER_BOX_NEST && tile->in_nest);
  if (!walk->passes) {
    EmberRect plain = { 0, 0, tile->plain_width, tile->plain_height };

    ember_layout_add_box(self, kind, tile->node, tile->level, tile->bounds);
    if (kind == EMBER_BOX_HEADED && add_tabs(self, tile))
      g_array_index(self->boxes, EmberBox, box_index).kind = EMBER_BOX_NEST;
    else if (kind == EMBER_BOX_HEADED)
      g_array_index(self->boxes, EmberBox, box_index).follows_gap = tile->run > 0;
    if (choose_kind(&self->viewport, plain.width, plain.height) == EMBER_BOX_HEADED)
      plain = inset(&self->viewport, plain);
    walk->area.level++;
    walk->area.around = box_index;
    walk->area.in_nest = kind == EMBER_BOX_NEST;
    walk->area.bounds = inset(&self->viewport, tile->bounds);
    walk->area.plain_width = plain.width;
    walk->area.plain_height = plain.height;
  }
  walk->items = list_items(self, tile->node);
  share_area(walk);
}

void
ember_layout_place_treemap(EmberLayout *self)
{
  const EmberViewport *viewport = &self->viewport;
  const double width = viewport->width * self->zoom.scale;
  const double height = viewport->height * self->zoom.scale;
  const Tile whole = {
    .node = self->zoom.node,
    .bounds = { -self->zoom.left * width, -self->zoom.top * height, width, height },
    .plain_width = viewport->width,
    .plain_height = viewport->height,
  };
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Tile));
  Walk walk = { .layout = self, .pending = pending, .budget = ember_layout_get_budget(self) };

  if (ember_tree_get_node(self->tree, whole.node)->weight > 0 && width > 0 && height > 0)
    g_array_append_val(pending, whole);
  while (pending->len > 0) {
    const Tile tile = g_array_index(pending, Tile, pending->len - 1);

    g_array_set_size(pending, pending->len - 1);
    place_tile(&walk, &tile);
  }
}
