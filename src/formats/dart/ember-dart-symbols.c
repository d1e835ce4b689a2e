#include "ember-dart-symbols.h"

#include "ember-json-numbers.h"
#include "ember-text-index.h"

#include <glib/gi18n.h>

/* The strings are those of the table's own pool. */
typedef struct {
  const char *name; /* NULL for a frame that is referred to but not listed */
  const char *file;
  guint32 line;
  guint32 column;
  EmberFunctionFlags flags;
} Name;

typedef struct {
  Name own;
  Name function;    /* of compiled code: the function that it was compiled from */
  guint32 parent;   /* of a frame, or EMBER_NONE */
  gboolean visited; /* of a frame, while its callers are being followed */
  guint32 location; /* EMBER_NONE until it is needed */
} Entry;

/* The function runs in this code, as its owner or inlined. */
typedef struct {
  guint32 function;
  guint32 code;
} Link;

typedef struct {
  guint32 code;
  guint64 address;
  gint64 self;
  gint64 inclusive;
} Ticks;

struct _EmberDartSymbols {
  EmberReader *reader;
  EmberStrings *strings;
  GArray *tables[EMBER_DART_N_TABLES]; /* Entry */
  GArray *links;
  GArray *ticks;
  EmberTextIndex frame_ids;
  EmberTextIndex tag_names;
  gboolean shows_code;
  EmberPaths placements; /* below the root a node of the builder, below that a frame placed there */
  GArray *placed_nodes;  /* guint32, by placement: the builder's node, or EMBER_ROOT as yet */
};

EmberDartSymbols *
ember_dart_symbols_new(EmberReader *reader)
{
  EmberDartSymbols *self = g_new0(EmberDartSymbols, 1);

  self->reader = reader;
  self->strings = ember_strings_new();
  for (int i = 0; i < EMBER_DART_N_TABLES; i++)
    self->tables[i] = g_array_new(FALSE, FALSE, sizeof(Entry));
  self->links = g_array_new(FALSE, FALSE, sizeof(Link));
  self->ticks = g_array_new(FALSE, FALSE, sizeof(Ticks));
  ember_paths_init(&self->placements);
  self->placed_nodes = g_array_new(FALSE, TRUE, sizeof(guint32));
  return self;
}

void
ember_dart_symbols_free(EmberDartSymbols *self)
{
  ember_strings_free(self->strings);
  for (int i = 0; i < EMBER_DART_N_TABLES; i++)
    g_array_unref(self->tables[i]);
  g_array_unref(self->links);
  g_array_unref(self->ticks);
  ember_text_index_clear(&self->frame_ids);
  ember_text_index_clear(&self->tag_names);
  ember_paths_clear(&self->placements);
  g_array_unref(self->placed_nodes);
  g_free(self);
}

static const char *
intern(EmberDartSymbols *self, EmberText text)
{
  return ember_reader_intern(self->reader, self->strings, text);
}

/* NULL if @index is out of range. */
static Entry *
get_entry(const EmberDartSymbols *self, EmberDartTable table, guint32 index)
{
  GArray *entries = self->tables[table];

  return index < entries->len ? &g_array_index(entries, Entry, index) : NULL;
}

static Entry *
append_entry(EmberDartSymbols *self, EmberDartTable table)
{
  const Entry entry = { .parent = EMBER_NONE, .location = EMBER_NONE };

  g_array_append_val(self->tables[table], entry);
  self->reader->held += sizeof entry;
  return get_entry(self, table, self->tables[table]->len - 1);
}

/* Members were renamed over the years. */
static const EmberJsonValue *
get_either(const EmberJsonValue *object, const char *key, const char *other_key)
{
  const EmberJsonValue *value = ember_json_get(object, key);

  return value != NULL ? value : ember_json_get(object, other_key);
}

static EmberText
get_name(const EmberJsonValue *object)
{
  return ember_json_text(get_either(object, "user_name", "name"));
}

static EmberFunctionFlags
flags_of_kind(EmberText kind)
{
  static const struct {
    const char *kind;
    EmberFunctionFlags flags;
  } kinds[] = {
    { "Dart", EMBER_FUNCTION_DART },
    { "Native", EMBER_FUNCTION_NATIVE | EMBER_FUNCTION_LIBRARY },
    { "Stub", EMBER_FUNCTION_STUB | EMBER_FUNCTION_LIBRARY },
    { "Tag", EMBER_FUNCTION_TAG },
    { "Collected", EMBER_FUNCTION_COLLECTED },
    { "Overwritten", EMBER_FUNCTION_COLLECTED },
    { "Reused", EMBER_FUNCTION_COLLECTED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    if (ember_text_is(kind, kinds[i].kind))
      return kinds[i].flags;
  }
  return 0;
}

static void
set_file(EmberDartSymbols *self, Name *name, EmberText url)
{
  g_autofree char *path = NULL;

  name->file = intern(self, url);
  if (g_str_has_prefix(name->file, "file:"))
    path = g_filename_from_uri(name->file, NULL, NULL);
  if (path != NULL)
    name->file = intern(self, ember_text(path));

  if (g_str_has_prefix(name->file, "dart:") || g_str_has_prefix(name->file, "org-dartlang-sdk:") ||
      strstr(name->file, "/.pub-cache/") != NULL)
    name->flags |= EMBER_FUNCTION_LIBRARY;
}

/* A constructor is "Cart" or "Cart.empty" already. */
static gboolean
starts_with_class(EmberText name, EmberText class_name)
{
  return name.length >= class_name.length &&
         memcmp(name.data, class_name.data, class_name.length) == 0 &&
         (name.length == class_name.length || name.data[class_name.length] == '.');
}

/* The enclosing function or the class that stands before @function in its name, or NULL. */
static const EmberJsonValue *
get_named_owner(const EmberJsonValue *function)
{
  const EmberJsonValue *owner = get_either(function, "owner", "parent");
  EmberText type;
  EmberText name;

  if (owner == NULL)
    owner = get_either(function, "owningClass", "class");
  type = ember_json_text(ember_json_get(owner, "type"));
  name = get_name(owner);

  /* "::" was the class of a library's own functions. */
  if (name.length == 0 || ember_text_is(name, "::") || ember_text_is(type, "@Library") ||
      ember_text_is(type, "Library"))
    return NULL;
  if ((ember_text_is(type, "@Class") || ember_text_is(type, "Class")) &&
      starts_with_class(get_name(function), name))
    return NULL;
  return owner;
}

static const char *
qualify(EmberDartSymbols *self, const EmberJsonValue *function)
{
  g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(EmberText));
  g_autoptr(GString) joined = g_string_new(NULL);

  for (const EmberJsonValue *scope = function; scope != NULL; scope = get_named_owner(scope)) {
    const EmberText name = get_name(scope);

    g_array_append_val(names, name);
  }
  for (guint i = names->len; i-- > 0;) {
    const EmberText name = g_array_index(names, EmberText, i);

    g_string_append_len(joined, name.data, (gssize) name.length);
    if (i > 0)
      g_string_append_c(joined, '.');
  }
  return intern(self, (EmberText){ joined->str, joined->len });
}

static gboolean
is_closure(const char *name)
{
  return strstr(name, "<anonymous closure>") != NULL || strstr(name, "<closure>") != NULL;
}

/* @row is an element of a table, and @function the VM's description of the function in it. */
static Name
describe_function(EmberDartSymbols *self, const EmberJsonValue *row, const EmberJsonValue *function)
{
  const EmberJsonValue *position = ember_json_get(function, "location");
  EmberText url = ember_json_text(ember_json_get(row, "resolvedUrl"));
  Name name = {
    .name = qualify(self, function),
    .line = ember_json_position(ember_json_get(position, "line")),
    .flags = flags_of_kind(ember_json_text(ember_json_get(row, "kind"))),
  };

  /* Closures, and local functions, may share their names. Older VMs give only an offset. */
  if (ember_text_is(ember_json_text(ember_json_get(get_named_owner(function), "type")),
                    "@Function") ||
      is_closure(name.name)) {
    name.flags |= EMBER_FUNCTION_BY_POSITION;
    name.column =
        ember_json_position(ember_json_get(position, name.line > 0 ? "column" : "tokenPos"));
  }
  if (url.length == 0)
    url = ember_json_text(ember_json_get(ember_json_get(position, "script"), "uri"));
  set_file(self, &name, url);
  return name;
}

void
ember_dart_symbols_read_functions(EmberDartSymbols *self)
{
  const EmberJsonValue *row;

  if (!ember_json_enter_array(self->reader->json))
    return;
  while ((row = ember_json_next_value(self->reader->json)) != NULL) {
    const guint32 index = self->tables[EMBER_DART_FUNCTIONS]->len;

    append_entry(self, EMBER_DART_FUNCTIONS)->own =
        describe_function(self, row, ember_json_get(row, "function"));
    EMBER_JSON_FOREACH (code, get_either(row, "_codes", "codes")) {
      const Link link = { index, ember_json_index(code) };

      g_array_append_val(self->links, link);
      self->reader->held += sizeof link;
    }
  }
}

/* A flat list of triples: the address in hex, exclusive ticks, inclusive ticks. */
static void
read_ticks(EmberDartSymbols *self, guint32 code, const EmberJsonValue *list)
{
  for (const EmberJsonValue *address = ember_json_first(list); address != NULL;) {
    const EmberJsonValue *exclusive = ember_json_next(address);
    const EmberJsonValue *inclusive = ember_json_next(exclusive);
    g_autofree char *hex = g_strndup(address->text.data, address->text.length);
    Ticks ticks = { code, 0, ember_json_int(exclusive, -1), ember_json_int(inclusive, -1) };

    if (hex != NULL && ticks.self >= 0 && ticks.inclusive >= 0 &&
        g_ascii_string_to_unsigned(hex, 16, 0, G_MAXUINT64, &ticks.address, NULL))
      g_array_append_val(self->ticks, ticks);
    else
      ember_reader_warn(self->reader, _("skipped ticks that are not an address with two counts"));
    self->reader->held += sizeof ticks;
    address = ember_json_next(inclusive);
  }
}

static gboolean
is_optimized(const EmberJsonValue *code)
{
  return ember_json_is(get_either(code, "_optimized", "optimized"), EMBER_JSON_TRUE) ||
         ember_json_is(ember_json_get(code, "isOptimized"), EMBER_JSON_TRUE) ||
         (ember_text_has_prefix(get_name(code), "*") && get_name(code).length > 1);
}

static void
read_code(EmberDartSymbols *self, const EmberJsonValue *row)
{
  const EmberJsonValue *code = ember_json_get(row, "code");
  const EmberJsonValue *function = ember_json_get(code, "function");
  const EmberText code_kind = ember_json_text(ember_json_get(code, "kind"));
  Entry *entry = append_entry(self, EMBER_DART_CODES);

  entry->function = describe_function(self, row, function != NULL ? function : code);
  /* The table calls a stub Dart code; the code itself knows better. */
  if (ember_text_is(code_kind, "Stub"))
    entry->function.flags = flags_of_kind(code_kind);
  if (is_optimized(code))
    entry->function.flags |= EMBER_FUNCTION_OPTIMIZED;
  entry->own = entry->function;
  entry->own.name = intern(self, get_name(code));
  if (ember_builder_keeps(self->reader->builder, EMBER_KEEP_POSITIONS))
    read_ticks(self, self->tables[EMBER_DART_CODES]->len - 1, ember_json_get(row, "ticks"));
}

void
ember_dart_symbols_read_codes(EmberDartSymbols *self)
{
  const EmberJsonValue *row;

  if (!ember_json_enter_array(self->reader->json))
    return;
  while ((row = ember_json_next_value(self->reader->json)) != NULL)
    read_code(self, row);
}

guint32
ember_dart_symbols_find_frame(EmberDartSymbols *self, EmberText id)
{
  const guint32 index = ember_text_index_add(&self->frame_ids, id);

  if (index == self->tables[EMBER_DART_FRAMES]->len) {
    append_entry(self, EMBER_DART_FRAMES);
    self->reader->held += id.length;
  }
  return index;
}

static void
read_frame(EmberDartSymbols *self, const EmberJsonValue *frame)
{
  const EmberText parent_id = ember_json_text(ember_json_get(frame, "parent"));
  const guint32 parent =
      parent_id.length > 0 ? ember_dart_symbols_find_frame(self, parent_id) : EMBER_NONE;
  Entry *entry =
      get_entry(self, EMBER_DART_FRAMES, ember_dart_symbols_find_frame(self, frame->key));
  const EmberText name = get_name(frame);

  entry->parent = parent;
  entry->own.name = intern(self, name);
  entry->own.line = ember_json_position(ember_json_get(frame, "sourceLine"));
  /* DevTools gives every frame the category "Dart", so only the name tells the kind. */
  if (ember_text_has_prefix(name, "[Native]"))
    entry->own.flags = flags_of_kind(EMBER_TEXT("Native"));
  else if (ember_text_has_prefix(name, "[Stub]"))
    entry->own.flags = flags_of_kind(EMBER_TEXT("Stub"));
  else if (ember_text_is(name, EMBER_DART_TRUNCATED))
    entry->own.flags = EMBER_FUNCTION_TAG;
  else
    entry->own.flags = flags_of_kind(ember_json_text(ember_json_get(frame, "category")));
  if (is_closure(entry->own.name))
    entry->own.flags |= EMBER_FUNCTION_BY_POSITION;
  set_file(self, &entry->own, ember_json_text(get_either(frame, "resolvedUrl", "packageUri")));
}

void
ember_dart_symbols_read_frames(EmberDartSymbols *self)
{
  const EmberJsonValue *frame;

  if (!ember_json_enter_object(self->reader->json))
    return;
  while ((frame = ember_json_next_value(self->reader->json)) != NULL) {
    if (!ember_text_is(frame->key, "cpuProfileRoot"))
      read_frame(self, frame);
  }
}

guint32
ember_dart_symbols_add_tag(EmberDartSymbols *self, EmberText name)
{
  const guint32 index = ember_text_index_add(&self->tag_names, name);

  if (index == self->tables[EMBER_DART_TAGS]->len)
    append_entry(self, EMBER_DART_TAGS)->own =
        (Name){ .name = intern(self, name), .flags = EMBER_FUNCTION_TAG };
  return index;
}

guint32
ember_dart_symbols_count(const EmberDartSymbols *self, EmberDartTable table)
{
  return self->tables[table]->len;
}

const char *
ember_dart_symbols_get_tag(const EmberDartSymbols *self, EmberDartTable table, guint32 index)
{
  const Entry *entry = get_entry(self, table, index);

  return entry != NULL && (entry->own.flags & EMBER_FUNCTION_TAG) ? entry->own.name : NULL;
}

void
ember_dart_symbols_finish(EmberDartSymbols *self, EmberGranularity granularity)
{
  self->shows_code = granularity == EMBER_GRANULARITY_CODE;
  for (guint i = 0; i < self->links->len; i++) {
    const Link link = g_array_index(self->links, Link, i);
    Entry *function = get_entry(self, EMBER_DART_FUNCTIONS, link.function);
    Entry *code = get_entry(self, EMBER_DART_CODES, link.code);

    if (code == NULL)
      continue;
    function->own.flags |= code->own.flags & EMBER_FUNCTION_OPTIMIZED;
    /* Only the table of functions has the resolved path, which is part of their identity. */
    if (code->function.name == function->own.name &&
        (code->function.line == 0 || code->function.line == function->own.line)) {
      code->function.line = function->own.line;
      code->function.column = function->own.column;
      code->function.file = code->own.file = function->own.file;
      code->own.flags |= function->own.flags & EMBER_FUNCTION_LIBRARY;
    }
  }
}

static guint32
add_function(EmberDartSymbols *self, const Entry *entry)
{
  const Name *name =
      entry->function.name != NULL && !self->shows_code ? &entry->function : &entry->own;
  const EmberFunctionText function = {
    .name = ember_text(name->name),
    .file = ember_text(name->file),
    .line = name->line,
    .column = name->column,
    .flags = name->flags,
  };

  return ember_builder_add_function(self->reader->builder, &function);
}

static guint32
get_location(EmberDartSymbols *self, Entry *entry)
{
  EmberBuilder *builder = self->reader->builder;

  if (entry == NULL || entry->own.name == NULL) {
    ember_reader_warn(self->reader, _("a stack refers to a function that the file does not list"));
    return ember_builder_add_unknown_location(builder);
  }
  if (entry->location == EMBER_NONE)
    entry->location = ember_builder_add_location(builder, add_function(self, entry));
  return entry->location;
}

/* Where the builder's node for @frame below @root is kept. It moves with the next call. */
static guint32 *
find_placement(EmberDartSymbols *self, guint32 root, guint32 frame)
{
  const guint32 id = ember_paths_add(&self->placements,
                                     ember_paths_add(&self->placements, EMBER_ROOT, root), frame);

  g_array_set_size(self->placed_nodes, self->placements.length);
  return &g_array_index(self->placed_nodes, guint32, id);
}

/* Real exports leave out some parents, whose children are then roots. */
static guint32
get_caller(EmberDartSymbols *self, const Entry *frame)
{
  const Entry *caller = get_entry(self, EMBER_DART_FRAMES, frame->parent);

  if (caller == NULL || caller->own.name == NULL)
    return EMBER_NONE;
  if (!caller->visited)
    return frame->parent;
  ember_reader_warn(self->reader, _("a stack frame is among its own parents"));
  return EMBER_NONE;
}

static guint32
add_frame_with_callers(EmberDartSymbols *self, guint32 root, guint32 leaf)
{
  g_autoptr(GArray) unplaced = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint32 node = root;

  for (guint32 frame = leaf; frame != EMBER_NONE;) {
    const guint32 placed = *find_placement(self, root, frame);
    Entry *entry = get_entry(self, EMBER_DART_FRAMES, frame);

    if (placed != EMBER_ROOT) {
      node = placed;
      break;
    }
    g_array_append_val(unplaced, frame);
    entry->visited = TRUE;
    frame = get_caller(self, entry);
  }

  for (guint i = unplaced->len; i-- > 0;) {
    const guint32 frame = g_array_index(unplaced, guint32, i);
    Entry *entry = get_entry(self, EMBER_DART_FRAMES, frame);

    entry->visited = FALSE;
    node = ember_builder_add_node(self->reader->builder, node, get_location(self, entry));
    *find_placement(self, root, frame) = node;
  }
  return node;
}

guint32
ember_dart_symbols_add_node(EmberDartSymbols *self, guint32 parent, EmberDartTable table,
                            guint32 index)
{
  Entry *entry = get_entry(self, table, index);

  /* Each tag may repeat a long chain of callers, so the limit on memory is looked at again. */
  if (table == EMBER_DART_FRAMES && entry != NULL)
    return ember_stream_check(self->reader->stream) ? add_frame_with_callers(self, parent, index)
                                                    : parent;
  return ember_builder_add_node(self->reader->builder, parent, get_location(self, entry));
}

void
ember_dart_symbols_add_location_costs(EmberDartSymbols *self, guint32 part)
{
  EmberBuilder *builder = self->reader->builder;

  for (guint i = 0; i < self->ticks->len; i++) {
    const Ticks *ticks = &g_array_index(self->ticks, Ticks, i);
    const Entry *code = get_entry(self, EMBER_DART_CODES, ticks->code);
    EmberLocationCost location_cost = { .self = ticks->self,
                                        .inclusive = MAX(ticks->self, ticks->inclusive) };

    if (code->own.flags & EMBER_FUNCTION_TAG)
      continue;
    location_cost.location = ember_builder_add_location_at(builder, add_function(self, code),
                                                           EMBER_TEXT(""), 0, ticks->address);
    ember_builder_add_location_cost(builder, part, &location_cost);
    ember_builder_get_profile(builder)->features |= EMBER_HAS_RUNTIME_ADDRESSES;
  }
}
