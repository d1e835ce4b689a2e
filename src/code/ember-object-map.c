#include "ember-object-map.h"

#include "ember-symbol-name.h"

#include <glib/gi18n.h>

#define PAGE_BYTES 4096U
/* Addresses further apart are disassembled separately, such as a function and its cold part. */
#define MAX_GAP 4096U
/* Each range may need a run of objdump, so their number is limited. Costs in further ranges are
 * shown without their instructions. */
#define MAX_RANGES 16U
#define MAX_SYMBOL_BYTES (1U << 20)

/* What the translation of a function's addresses is worked out from. */
typedef struct {
  const EmberAnnotation *annotation;
  const EmberFunctionInfo *function;
  EmberObject *object;
  GArray *namesakes; /* EmberRange: the symbols that have its name */
  guint64 lowest;    /* of the profile's addresses */
  guint64 highest;
} Clues;

guint64
ember_translate_address(EmberTranslation translation, guint64 address)
{
  if (address == 0)
    return 0;
  return translation.window != 0 ? translation.window + (address - translation.window) % PAGE_BYTES
                                 : address + translation.bias;
}

gboolean
ember_is_return_address(EmberTranslation translation, const EmberProfile *profile, guint32 caller,
                        guint32 callee, gboolean follows_system_call)
{
  if (!translation.has_return_addresses || callee == EMBER_NONE)
    return FALSE;
  /* The kernel is also entered by a page fault or an interrupt, and then returns to the instruction
   * that it stopped. */
  if (profile->functions[callee].flags & ~profile->functions[caller].flags & EMBER_FUNCTION_KERNEL)
    return follows_system_call;
  /* An inlined function shares the address of its host. */
  return !(profile->functions[callee].flags & EMBER_FUNCTION_INLINED);
}

/* Profilers differ in whether a name has its return type, its arguments and its version. */
static gboolean
is_named(const char *symbol, const char *name)
{
  g_autofree char *bare = ember_symbol_get_name(symbol);
  const gsize length = strlen(g_strdelimit(bare, "@", '\0'));

  for (const char *at = strstr(name, bare); at != NULL && length > 0; at = strstr(at + 1, bare)) {
    if ((at == name || at[-1] == ' ') && (at[length] == '\0' || strchr("(@[", at[length])))
      return TRUE;
  }
  return g_str_equal(symbol, name);
}

static GArray *
list_namesakes(EmberObject *object, const char *name)
{
  const EmberSymbolTable *table = ember_object_get_symbols(object);
  GArray *ranges = g_array_new(FALSE, FALSE, sizeof(EmberRange));

  for (guint32 at = 0; at < table->ranges.length; at++) {
    const EmberInterval *item = &table->ranges.items[at];

    if (is_named(table->symbols[item->value].name, name))
      g_array_append_val(ranges, item->range);
  }
  return ranges;
}

/* An address inside the instruction that an entry stands for. What a call returns to may be past
 * the end of its function. */
static guint64
get_probe(const EmberAnnotation *annotation, const EmberAnnotationEntry *entry)
{
  return entry->position.address - (annotation->sampled && entry->self == 0 && entry->n_calls > 0);
}

/* The lowest address may lie in code as an offset into the file, as an address, or as both. */
static gboolean
find_fixed_bias(const Clues *clues, guint64 *bias)
{
  const EmberElf *layout = ember_object_get_layout(clues->object);
  EmberObjectFunction function;
  guint64 address;
  guint64 offset;
  const gboolean is_offset = ember_elf_find_address(layout, clues->lowest, &address);
  const gboolean is_address = ember_elf_find_offset(layout, clues->lowest, &offset);

  /* An inlined function, or one in a stripped file, has no symbol that could decide. */
  if (is_address &&
      (!is_offset ||
       (ember_object_find_function(clues->object, clues->lowest, &function) &&
        function.symbol != NULL && is_named(function.symbol->name, clues->function->name))))
    *bias = 0;
  else if (is_offset)
    *bias = address - clues->lowest;
  return is_offset || is_address;
}

/* Where the profile says how far into the function its addresses are. */
static gboolean
find_bias_by_entry(const Clues *clues, guint64 *bias)
{
  const guint32 entry = clues->function->entry;
  const guint32 depth = (guint32) clues->lowest - entry;

  for (guint i = 0; i < clues->namesakes->len && entry != 0; i++) {
    const EmberRange symbol = g_array_index(clues->namesakes, EmberRange, i);

    if ((symbol.start - entry) % PAGE_BYTES == 0 &&
        ember_range_contains(symbol, symbol.start + depth) &&
        clues->highest - clues->lowest < symbol.end - symbol.start - depth) {
      *bias = symbol.start + depth - clues->lowest;
      return TRUE;
    }
  }
  return FALSE;
}

/* A file is loaded at a whole number of pages. That settles it if just one such shift puts all the
 * addresses into a symbol of the function's name. */
static gboolean
find_load_bias(const Clues *clues, guint64 *bias)
{
  guint found = 0;

  for (guint i = 0; i < clues->namesakes->len; i++) {
    const EmberRange symbol = g_array_index(clues->namesakes, EmberRange, i);
    const guint64 first = symbol.start + (clues->lowest - symbol.start) % PAGE_BYTES;
    const guint64 last = first + (clues->highest - clues->lowest);

    if (last < first || !ember_range_contains(symbol, last))
      continue;
    if (found == 0 || *bias != first - clues->lowest)
      found += ember_range_contains(symbol, last + PAGE_BYTES) ? 2 : 1;
    *bias = first - clues->lowest;
  }
  return found == 1;
}

static gboolean
fits_by_page(const Clues *clues, EmberRange symbol)
{
  const EmberAnnotation *annotation = clues->annotation;
  const EmberTranslation translation = { .window = symbol.start };

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &annotation->entries[id];

    if (entry->position.address != 0 &&
        !ember_range_contains(symbol,
                              ember_translate_address(translation, get_probe(annotation, entry))))
      return FALSE;
  }
  return TRUE;
}

/* Each process loads a file elsewhere, but an address keeps its offset within its page. */
static gboolean
find_window(const Clues *clues, guint64 *window)
{
  for (guint i = 0; i < clues->namesakes->len; i++) {
    const EmberRange symbol = g_array_index(clues->namesakes, EmberRange, i);

    if (symbol.end - symbol.start > PAGE_BYTES || !fits_by_page(clues, symbol))
      continue;
    if (*window != 0 && *window != symbol.start)
      return FALSE;
    *window = symbol.start;
  }
  return *window != 0;
}

static gboolean
find_translation(const EmberAnnotation *annotation, EmberObject *object,
                 EmberTranslation *translation)
{
  const guint32 first = annotation->entries[0].position.address == 0 ? 1 : 0;
  g_autoptr(GArray) namesakes = NULL;
  Clues clues = {
    annotation,
    &annotation->snapshot->profile->functions[annotation->function],
    object,
    .lowest = get_probe(annotation, &annotation->entries[first]),
    .highest = get_probe(annotation, &annotation->entries[annotation->n_entries - 1]),
  };

  if (find_fixed_bias(&clues, &translation->bias))
    return TRUE;
  namesakes = list_namesakes(object, clues.function->name);
  clues.namesakes = namesakes;
  if (find_bias_by_entry(&clues, &translation->bias) || find_load_bias(&clues, &translation->bias))
    return TRUE;
  translation->bias = 0;
  return find_window(&clues, &translation->window);
}

EmberObject *
ember_map_samples(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                  EmberTranslation *translation, GCancellable *cancellable, GError **error)
{
  const char *path = annotation->snapshot->profile->functions[annotation->function].object;
  const EmberObjectInfo *info;
  g_autoptr(EmberObject) object =
      ember_code_open_object(annotation->snapshot->query, path, finder, cancellable, &info, error);

  if (object == NULL)
    return NULL;
  *translation =
      (EmberTranslation){ .has_return_addresses = info == NULL || !info->has_own_addresses };
  if (!translation->has_return_addresses || !ember_annotation_has_detail(annotation) ||
      find_translation(annotation, object, translation))
    return g_steal_pointer(&object);
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
              _("The profile’s addresses cannot be placed in %s: the profile does not say where "
                "that file was loaded."),
              path);
  return NULL;
}

static void
add_range(GArray *ranges, EmberRange range)
{
  EmberRange *last = ranges->len > 0 ? &g_array_index(ranges, EmberRange, ranges->len - 1) : NULL;

  if (range.end <= range.start)
    return;
  if (last != NULL && (range.start <= last->end || range.start - last->end < MAX_GAP))
    last->end = MAX(last->end, range.end);
  else if (ranges->len < MAX_RANGES)
    g_array_append_val(ranges, range);
}

GArray *
ember_list_executed_ranges(const EmberAnnotation *annotation)
{
  GArray *ranges = g_array_new(FALSE, FALSE, sizeof(EmberRange));

  for (guint32 i = 0; i < annotation->n_addresses; i++)
    add_range(ranges, (EmberRange){ annotation->addresses[i], annotation->addresses[i] + 1 });
  return ranges;
}

GArray *
ember_list_sampled_ranges(const EmberAnnotation *annotation, EmberObject *object,
                          EmberTranslation translation)
{
  GArray *ranges = g_array_new(FALSE, FALSE, sizeof(EmberRange));

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &annotation->entries[id];
    const guint64 address = ember_translate_address(translation, entry->position.address);
    const guint64 probe = translation.has_return_addresses
                              ? ember_translate_address(translation, get_probe(annotation, entry))
                              : address;
    EmberObjectFunction function;

    if (entry->position.address == 0)
      continue;
    if (ember_object_find_function(object, probe, &function) &&
        function.range.end - function.range.start <= MAX_SYMBOL_BYTES)
      add_range(ranges, function.range);
    else
      add_range(ranges, (EmberRange){ address, address + 1 });
  }
  return ranges;
}
