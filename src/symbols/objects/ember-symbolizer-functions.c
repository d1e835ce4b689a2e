/* Names the functions at an address, and adds them and their locations to the builder. Each
 * function is named once. */
#include "ember-symbolizer-private.h"

#include "ember-debug-names.h"
#include "ember-stack-builder.h"
#include "ember-symbol-name.h"

/* A function on its way into the builder. */
typedef struct {
  char *name;
  char *signature; /* or NULL */
  const char *file;
  guint32 line;
  guint32 ordinal;
  EmberFunctionFlags flags;
} Naming;

static void
clear_naming(Naming *naming)
{
  g_free(naming->name);
  g_free(naming->signature);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Naming, clear_naming)

static const char *
intern(const EmberSymbolizer *self, const char *string)
{
  return ember_builder_intern(self->builder, ember_text(string != NULL ? string : ""));
}

static guint32
add_function(const EmberSymbolizer *self, const EmberObject *object, const Naming *naming)
{
  static const EmberFunctionFlags flags_of_kind[] = {
    [EMBER_OBJECT_KIND_KERNEL] = EMBER_FUNCTION_KERNEL,
    [EMBER_OBJECT_KIND_MODULE] = EMBER_FUNCTION_KERNEL,
    [EMBER_OBJECT_KIND_JIT] = EMBER_FUNCTION_JIT,
  };
  const EmberFunctionInfo function = {
    .name = intern(self, naming->signature != NULL ? naming->signature : naming->name),
    .other_name = naming->signature != NULL ? intern(self, naming->name) : NULL,
    .file = intern(self, naming->file),
    .object = intern(self, object != NULL ? object->search.path : NULL),
    .line = naming->line,
    .column = naming->ordinal,
    .flags = naming->flags | (naming->ordinal != 0 ? EMBER_FUNCTION_BY_POSITION : 0) |
             (object != NULL ? flags_of_kind[object->kind] : 0),
  };

  return ember_builder_add_interned_function(self->builder, &function);
}

static void
add_location(EmberSymbolizer *self, guint32 function, const char *file, guint32 line,
             guint64 address)
{
  const guint32 location = ember_builder_add_location_at(
      self->builder, function, ember_text(line != 0 ? file : NULL), line, address);

  g_array_append_val(self->locations, location);
}

/* Returns EMBER_NONE if it is not known. */
static guint32
recall(GHashTable *functions, gconstpointer key)
{
  return GPOINTER_TO_UINT(g_hash_table_lookup(functions, key)) - 1;
}

static guint32
remember(GHashTable *functions, gconstpointer key, guint32 function)
{
  g_hash_table_insert(functions, (gpointer) key, GUINT_TO_POINTER(function + 1));
  return function;
}

static void
name_by_symbol(Naming *naming, const char *symbol, const char *suffix)
{
  g_autofree char *name = ember_symbol_get_name(symbol);
  g_autofree char *signature = ember_symbol_get_signature(symbol);

  naming->name = g_strconcat(name, suffix, NULL);
  naming->signature = signature != NULL ? g_strconcat(signature, suffix, NULL) : NULL;
}

/* "libz.so.1+0x4f20" in a file, and the bare address elsewhere. */
static void
name_by_offset(Naming *naming, const EmberObject *object, guint64 offset)
{
  const gboolean is_file = object != NULL && object->kind == EMBER_OBJECT_KIND_FILE;

  naming->name = g_strdup_printf("%s%s0x%" G_GINT64_MODIFIER "x",
                                 is_file ? ember_skip_folders(object->search.path) : "",
                                 is_file ? "+" : "", offset);
  naming->flags |= EMBER_FUNCTION_UNNAMED;
}

static void
add_unnamed(EmberSymbolizer *self, const EmberObject *object, guint64 offset)
{
  g_auto(Naming) naming = { 0 };

  name_by_offset(&naming, object, offset);
  add_location(self, add_function(self, object, &naming), NULL, 0, offset);
}

/* A function that is inlined here and called there must get one name. */
static void
name_by_definition(Naming *naming, EmberObject *object, const EmberDebugScope *scope,
                   const EmberDefinition *definition)
{
  EmberObjectFunction own;

  if (definition->symbol != NULL && ember_symbol_is_mangled(definition->symbol))
    name_by_symbol(naming, definition->symbol, "");
  else if (!definition->is_cpp)
    naming->name = g_strdup(definition->name ?: definition->symbol);
  else if (definition->address != 0 &&
           ember_object_find_function(object, definition->address, &own) && own.symbol != NULL)
    name_by_symbol(naming, own.symbol->name, "");
  else
    naming->name = ember_debug_get_qualified_name(&scope->die, &naming->signature);
}

/* The file of the code at @address that belongs to the scope at @depth itself. */
static const char *
find_file_of_scope(const EmberSymbolizer *self, EmberObject *object, guint depth, guint64 address)
{
  const char *file = NULL;

  if (depth + 1 < self->scopes->len)
    return g_array_index(self->scopes, EmberDebugScope, depth + 1).call_file;
  ember_debug_info_find_line(object->debug_info, address, &file);
  return file;
}

/* The function at @depth among the scopes of @address. */
static guint32
add_scope(EmberSymbolizer *self, EmberObject *object, guint depth, guint64 address)
{
  const EmberDebugScope *scope = &g_array_index(self->scopes, EmberDebugScope, depth);
  const guint32 known = recall(object->function_of_entry, scope->function);

  if (known != EMBER_NONE)
    return known;

  const EmberDefinition definition = ember_debug_info_define(object->debug_info, scope);
  g_auto(Naming) naming = { .file = definition.file,
                            .line = definition.line,
                            .flags = depth > 0 ? EMBER_FUNCTION_INLINED : 0 };

  /* Go does not say where a function that it has inlined is defined. */
  if (naming.file == NULL && !definition.is_cpp)
    naming.file = find_file_of_scope(self, object, depth, address);
  name_by_definition(&naming, object, scope, &definition);
  return remember(object->function_of_entry, scope->function, add_function(self, object, &naming));
}

/* Without debug information, only a symbol's place in its table tells it from its namesakes. */
static void
place_symbol(EmberSymbolizer *self, EmberObject *object, const EmberObjectFunction *function,
             Naming *naming)
{
  if (self->scopes->len > 0) {
    const EmberDefinition definition = ember_debug_info_define(
        object->debug_info, &g_array_index(self->scopes, EmberDebugScope, 0));

    naming->file = definition.file;
    naming->line = definition.line;
  }
  /* Assembly code may have only lines. */
  if (naming->file == NULL && object->debug_info != NULL)
    naming->line =
        ember_debug_info_find_line(object->debug_info, function->range.start, &naming->file);
  if (naming->file != NULL)
    return;
  naming->ordinal = ember_symbol_table_get_ordinal(object->symbols, function->symbol);
  if (naming->ordinal != 0 && object->symbols == &object->own_symbols)
    naming->file = function->symbol->origin;
}

/* The function whose own code is at @address, which is at @offset. Its scopes have been found. */
static guint32
add_host(EmberSymbolizer *self, EmberObject *object, guint64 address, guint64 offset)
{
  EmberObjectFunction function;
  g_auto(Naming) naming = { 0 };

  ember_object_find_function(object, address, &function);
  if (function.symbol == NULL && self->scopes->len > 0)
    return add_scope(self, object, 0, address);

  const gconstpointer key = GSIZE_TO_POINTER(function.range.start);
  const guint32 known = recall(object->function_at, key);

  if (known != EMBER_NONE)
    return known;
  if (function.symbol != NULL) {
    name_by_symbol(&naming, function.symbol->name, "");
    place_symbol(self, object, &function, &naming);
  } else if (function.stub_target != NULL) {
    name_by_symbol(&naming, function.stub_target, "@plt");
  } else {
    name_by_offset(&naming, object, offset - (address - function.range.start));
  }
  return remember(object->function_at, key, add_function(self, object, &naming));
}

/* A frame that has another inlined into it is at the line of that call. The innermost frame's line
 * takes the unit's whole line table to find, and is left until someone looks at it. */
static void
resolve_native(EmberSymbolizer *self, EmberObject *object, guint64 offset)
{
  const EmberElf *layout = ember_object_get_layout(object);
  guint64 address = offset + object->bias;

  if (object->kind == EMBER_OBJECT_KIND_FILE &&
      (layout == NULL || !ember_elf_find_address(layout, offset, &address))) {
    add_unnamed(self, object, offset);
    return;
  }
  g_array_set_size(self->scopes, 0);
  if (object->debug_info != NULL)
    ember_debug_info_find_scopes(object->debug_info, address, self->scopes);
  if (self->scopes->len > 0)
    ember_builder_get_profile(self->builder)->features |= EMBER_HAS_LINES;

  const EmberDebugScope *scopes = (const EmberDebugScope *) self->scopes->data;
  const guint64 shown_address = ember_object_has_own_addresses(object) ? address : offset;
  guint32 function = add_host(self, object, address, offset);

  for (guint i = 1; i < self->scopes->len; i++) {
    add_location(self, function, scopes[i].call_file, scopes[i].call_line, shown_address);
    if (self->folds_inlined)
      return;
    function = add_scope(self, object, i, address);
  }
  add_location(self, function, NULL, 0, shown_address);
}

/* Java's map files write an inlined method as "outer->inner". */
static gboolean
holds_inlined_methods(const char *name)
{
  return strstr(name, "->") != NULL && strchr(name, ' ') == NULL &&
         strstr(name, "operator->") == NULL && !g_str_has_prefix(name, "RegExp");
}

static void
add_inlined_methods(EmberSymbolizer *self, const EmberObject *object, const char *name,
                    guint64 address)
{
  g_auto(GStrv) methods = g_strsplit(name, "->", -1);

  for (guint i = 0; methods[i] != NULL && (i == 0 || !self->folds_inlined); i++) {
    const Naming naming = { methods[i], .flags = i > 0 ? EMBER_FUNCTION_INLINED : 0 };

    add_location(self, add_function(self, object, &naming), NULL, 0, address);
  }
}

static void
resolve_generated(EmberSymbolizer *self, EmberObject *object, guint64 address, guint64 time,
                  EmberJitTurn *turn)
{
  EmberRange range;
  const EmberJitFunction *code =
      time == EMBER_CODE_SO_FAR ? ember_jit_code_follow(object->jit_code, address, &range, turn)
                                : ember_jit_code_find(object->jit_code, address, time, &range);
  guint32 function = recall(object->function_at, code);
  const char *file = NULL;

  if (code == NULL) {
    add_unnamed(self, object, address);
    return;
  }
  if (function == EMBER_NONE && holds_inlined_methods(code->name)) {
    add_inlined_methods(self, object, code->name, address);
    return;
  }
  if (function == EMBER_NONE) {
    const Naming naming = { (char *) code->name, .file = code->file };

    function = remember(object->function_at, code, add_function(self, object, &naming));
  }

  const guint32 line =
      ember_jit_code_find_line(object->jit_code, code, address - range.start, &file);

  add_location(self, function, file, line, address);
}

EmberResolved
ember_symbolizer_resolve(EmberSymbolizer *self, EmberObject *object, guint64 offset, guint64 time)
{
  EmberJitTurn turn = 0;

  g_array_set_size(self->locations, 0);
  if (object != NULL && object->function_at == NULL) {
    ember_object_prepare(object);
    object->function_at = g_hash_table_new(NULL, NULL);
    object->function_of_entry = g_hash_table_new(NULL, NULL);
  }
  if (object == NULL)
    add_unnamed(self, NULL, offset);
  else if (object->kind == EMBER_OBJECT_KIND_JIT)
    resolve_generated(self, object, offset, time, &turn);
  else
    resolve_native(self, object, offset);
  return (EmberResolved){ (const guint32 *) self->locations->data, self->locations->len,
                          (turn & EMBER_JIT_PROVISIONAL) != 0,
                          (turn & EMBER_JIT_ENDS_PROVISIONAL) != 0 };
}
