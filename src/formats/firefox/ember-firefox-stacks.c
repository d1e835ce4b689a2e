#include "ember-firefox-stacks.h"

#include "ember-stack-builder.h"

#include <glib/gi18n.h>

struct _EmberFirefoxStacks {
  EmberReader *reader;
  const EmberFirefoxTables *tables;
  const EmberSamplySymbols *symbols;
  EmberSymbolizer *symbolizer;
  guint32 n_stacks;
  guint32 *nodes;     /* by stack; EMBER_ROOT until it is needed */
  GHashTable *starts; /* from a frame to its place in the next array */
  GArray *locations;  /* those of each frame, outermost first, and then EMBER_NONE */
  GArray *unplaced;   /* scratch */
};

EmberFirefoxStacks *
ember_firefox_stacks_new(EmberReader *reader, const EmberFirefoxTables *tables,
                         const EmberSamplySymbols *symbols, EmberSymbolizer *symbolizer)
{
  EmberFirefoxStacks *self = g_new(EmberFirefoxStacks, 1);
  const guint32 n_stacks = ember_firefox_tables_count(tables, EMBER_FIREFOX_STACK_FRAME);

  *self = (EmberFirefoxStacks){
    .reader = reader,
    .tables = tables,
    .symbols = symbols,
    .symbolizer = symbolizer,
    .n_stacks = n_stacks,
    .nodes = g_new0(guint32, n_stacks),
    .starts = g_hash_table_new(NULL, NULL),
    .locations = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .unplaced = g_array_new(FALSE, FALSE, sizeof(gint64)),
  };
  return self;
}

void
ember_firefox_stacks_free(EmberFirefoxStacks *self)
{
  g_free(self->nodes);
  g_hash_table_unref(self->starts);
  g_array_unref(self->locations);
  g_array_unref(self->unplaced);
  g_free(self);
}

static gint64
get(const EmberFirefoxStacks *self, EmberFirefoxColumn column, gint64 row)
{
  return ember_firefox_tables_get(self->tables, column, row);
}

static guint32
get_position(const EmberFirefoxStacks *self, EmberFirefoxColumn column, gint64 row)
{
  return ember_to_position(get(self, column, row));
}

static const char *
get_file(const EmberFirefoxStacks *self, gint64 function)
{
  gint64 string = get(self, EMBER_FIREFOX_FUNCTION_FILE, function);

  if (string == EMBER_FIREFOX_NULL)
    string =
        get(self, EMBER_FIREFOX_SOURCE_FILE, get(self, EMBER_FIREFOX_FUNCTION_SOURCE, function));
  return ember_firefox_tables_get_string(self->tables, string);
}

static const EmberFirefoxLibrary *
get_library(const EmberFirefoxStacks *self, gint64 frame, gint64 function)
{
  gint64 library = get(self, EMBER_FIREFOX_FRAME_LIBRARY, frame);

  if (library == EMBER_FIREFOX_NULL)
    library = get(self, EMBER_FIREFOX_RESOURCE_LIBRARY,
                  get(self, EMBER_FIREFOX_FUNCTION_RESOURCE, function));
  return ember_firefox_tables_get_library(self->tables, library);
}

/* Until a frame has been given its symbol, its name is its address. */
static gboolean
name_address(EmberFirefoxStacks *self, const EmberFirefoxLibrary *library, gint64 address,
             EmberFunctionText *function)
{
  const EmberSamplySymbol symbol =
      ember_samply_symbols_find(self->symbols, library->debug_id, (guint64) address);

  if (symbol.name == NULL)
    return FALSE;
  function->name = ember_text(symbol.name);
  function->file = ember_text(symbol.file);
  return TRUE;
}

/* @address counts from the library's first segment. Returns FALSE if its binary is not found. */
static gboolean
add_resolved_locations(EmberFirefoxStacks *self, EmberObject *object, gint64 address)
{
  const EmberElf *layout = object != NULL ? ember_object_get_layout(object) : NULL;
  guint64 offset;

  if (layout == NULL || !ember_elf_find_offset(layout, layout->base + (guint64) address, &offset))
    return FALSE;

  const EmberResolved frames = ember_symbolizer_resolve(self->symbolizer, object, offset, 0);

  g_array_append_vals(self->locations, frames.locations, frames.length);
  return TRUE;
}

static void
append_location(EmberFirefoxStacks *self, guint32 location)
{
  g_array_append_val(self->locations, location);
}

static void
add_locations(EmberFirefoxStacks *self, gint64 frame)
{
  EmberBuilder *builder = self->reader->builder;
  const gint64 row = get(self, EMBER_FIREFOX_FRAME_FUNCTION, frame);
  const gint64 address = get(self, EMBER_FIREFOX_FRAME_ADDRESS, frame);
  const char *name =
      ember_firefox_tables_get_string(self->tables, get(self, EMBER_FIREFOX_FUNCTION_NAME, row));
  const EmberFirefoxLibrary *library = get_library(self, frame, row);
  EmberFunctionText function = {
    .name = ember_text(name),
    .file = ember_text(get_file(self, row)),
    .object = ember_text(library != NULL ? library->path : NULL),
    .line = get_position(self, EMBER_FIREFOX_FUNCTION_LINE, row),
    .column = get_position(self, EMBER_FIREFOX_FUNCTION_COLUMN, row),
  };

  if (name == NULL) {
    ember_reader_warn(self->reader,
                      _("a stack refers to a frame, function or name that the file does not list"));
    append_location(self, ember_builder_add_unknown_location(builder));
    return;
  }
  if (get(self, EMBER_FIREFOX_FRAME_INLINE_DEPTH, frame) > 0 ||
      (get(self, EMBER_FIREFOX_FRAME_FLAGS, frame) & EMBER_FIREFOX_FRAME_IS_INLINED))
    function.flags |= EMBER_FUNCTION_INLINED;
  if ((function.flags & EMBER_FUNCTION_INLINED) && self->reader->options->symbols.fold_inlined)
    return;
  /* One script may have many functions of a name, above all the anonymous ones. */
  if (function.line > 0)
    function.flags |= EMBER_FUNCTION_BY_POSITION;

  EmberObject *object = library != NULL
                            ? ember_symbolizer_add_build(self->symbolizer, function.object,
                                                         ember_text(library->build_id))
                            : NULL;

  if (library != NULL && g_str_has_prefix(name, "0x") &&
      !name_address(self, library, address, &function)) {
    if (add_resolved_locations(self, object, address))
      return;
    function.flags |= EMBER_FUNCTION_UNNAMED;
  }
  append_location(self, ember_builder_add_location_at(
                            builder, ember_builder_add_function(builder, &function), EMBER_TEXT(""),
                            get_position(self, EMBER_FIREFOX_FRAME_LINE, frame),
                            address > 0 ? (guint64) address : 0));
}

/* Returns the node of the frame's innermost location. */
static guint32
add_nodes(EmberFirefoxStacks *self, guint32 node, gint64 frame)
{
  gpointer key = GUINT_TO_POINTER(frame >= 0 && frame < EMBER_NONE ? frame : EMBER_NONE);
  gpointer start;

  if (!g_hash_table_lookup_extended(self->starts, key, NULL, &start)) {
    start = GUINT_TO_POINTER(self->locations->len);
    g_hash_table_insert(self->starts, key, start);
    add_locations(self, frame);
    append_location(self, EMBER_NONE);
  }
  for (const guint32 *location = &g_array_index(self->locations, guint32, GPOINTER_TO_UINT(start));
       *location != EMBER_NONE; location++)
    node = ember_builder_add_node(self->reader->builder, node, *location);
  return node;
}

/* Returns -1 at a root. Callers come first in the table, which also rules out loops. */
static gint64
get_caller(EmberFirefoxStacks *self, gint64 stack)
{
  const gint64 offset = get(self, EMBER_FIREFOX_STACK_PREFIX_OFFSET, stack);
  const gint64 prefix = get(self, EMBER_FIREFOX_STACK_PREFIX, stack);

  if (offset > 0 && offset <= stack)
    return stack - offset;
  if (prefix >= 0 && prefix < stack)
    return prefix;
  if ((offset != 0 && offset != EMBER_FIREFOX_NULL) || prefix >= stack)
    ember_reader_warn(self->reader,
                      _("a stack's caller does not come before it, so it was taken for a root"));
  return -1;
}

guint32
ember_firefox_stacks_get_node(EmberFirefoxStacks *self, gint64 stack)
{
  guint32 node;

  if (stack == EMBER_FIREFOX_NULL)
    return EMBER_ROOT;
  if (stack < 0 || stack >= self->n_stacks) {
    ember_reader_warn(self->reader, _("a sample refers to a stack that the file does not list"));
    return EMBER_ROOT;
  }

  g_array_set_size(self->unplaced, 0);
  for (; stack >= 0 && self->nodes[stack] == EMBER_ROOT; stack = get_caller(self, stack))
    g_array_append_val(self->unplaced, stack);
  node = stack >= 0 ? self->nodes[stack] : EMBER_ROOT;

  for (guint i = self->unplaced->len; i-- > 0;) {
    const gint64 row = g_array_index(self->unplaced, gint64, i);

    node = add_nodes(self, node, get(self, EMBER_FIREFOX_STACK_FRAME, row));
    self->nodes[row] = node;
  }
  return node;
}
