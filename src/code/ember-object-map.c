#include "ember-object-map.h"

#include <glib/gi18n.h>

#define PAGE_BYTES 4096U
/* Addresses further apart are disassembled separately, such as a function and its cold part. */
#define MAX_GAP 4096U
/* Each range can be a run of objdump. The costs beyond them are shown without their text. */
#define MAX_RANGES 16U
#define MAX_SYMBOL_BYTES (1U << 20)

typedef struct {
  EmberRange range;
  guint64 offset; /* in the file */
} Section;

typedef struct {
  EmberRange range;
  gboolean is_wanted; /* it has the function's name */
} Symbol;

typedef struct {
  const EmberAnnotation *annotation;
  EmberObjdump *objdump;
  GArray *sections; /* those that hold code */
  GArray *symbols;  /* of functions */
  guint64 lowest;   /* of the profile's addresses */
  guint64 highest;
} Tables;

guint64
ember_translate_address(EmberTranslation translation, guint64 address)
{
  if (address == 0)
    return 0;
  return translation.window != 0 ? translation.window + (address - translation.window) % PAGE_BYTES
                                 : address + translation.bias;
}

static gboolean
contains(EmberRange range, guint64 address)
{
  return address >= range.start && address < range.end;
}

/* perf leaves out the return type and the arguments, and a dynamic symbol follows its version. */
static gboolean
is_named(const char *symbol, const char *name)
{
  const gsize length = strlen(name);

  for (const char *at = strstr(symbol, name); at != NULL && length > 0; at = strstr(at + 1, name)) {
    if ((at == symbol || at[-1] == ' ') && (at[length] == '\0' || strchr("(@[", at[length])))
      return TRUE;
  }
  return FALSE;
}

/* " 14 .text  00001685  00000000000021b0  00000000000021b0  000021b0  2**4  CONTENTS, CODE"
 * LLVM's ends in "TEXT" after the first two numbers. */
static void
parse_section(Tables *tables, const char *line)
{
  guint64 fields[4];
  Section section;
  char *at;

  g_ascii_strtoull(line, &at, 10);
  at += strspn(at, " ");
  at += strcspn(at, " ");
  for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
    fields[i] = g_ascii_strtoull(at, &at, 16);
  section = (Section){ { fields[1], fields[1] + fields[0] }, fields[3] };
  if (g_str_has_suffix(at, "TEXT"))
    section.offset = section.range.start;
  if (strstr(at, "CODE") != NULL || g_str_has_suffix(at, "TEXT"))
    g_array_append_val(tables->sections, section);
}

/* "000000000000230e g     F .text\t0000000000000036              burn(unsigned int)" */
static void
parse_symbol(Tables *tables, const char *line, const char *tab)
{
  const EmberProfile *profile = tables->annotation->snapshot->profile;
  const int type_column = 7;
  Symbol symbol;
  char *at;

  symbol.range.start = g_ascii_strtoull(line, &at, 16);
  if (tab - at <= type_column || at[type_column] != 'F')
    return;
  symbol.range.end = symbol.range.start + g_ascii_strtoull(tab + 1, &at, 16);
  symbol.is_wanted = is_named(at, profile->functions[tables->annotation->function].name);
  if (symbol.range.end > symbol.range.start)
    g_array_append_val(tables->symbols, symbol);
}

static gboolean
read_table(Tables *tables, const char *option, const char *path, GCancellable *cancellable,
           GError **error)
{
  const char *const options[] = { option, "-C", "-w", NULL };
  g_autofree char *output = ember_objdump_run(tables->objdump, options, path, cancellable, error);
  const gboolean is_read = output != NULL;

  for (char *rest = output, *line; (line = strsep(&rest, "\n")) != NULL;) {
    const char *tab = strchr(line, '\t');

    if (tab != NULL)
      parse_symbol(tables, line, tab);
    else
      parse_section(tables, line);
  }
  return is_read;
}

/* An address inside the instruction that an entry stands for. What a call returns to may be past
 * the end of its function. */
static guint64
get_probe(const EmberAnnotation *annotation, const EmberAnnotationEntry *entry)
{
  return entry->position.address - (annotation->sampled && entry->self == 0 && entry->n_calls > 0);
}

static const Symbol *
find_symbol(const Tables *tables, guint64 address)
{
  const Symbol *found = NULL;

  for (guint i = 0; i < tables->symbols->len; i++) {
    const Symbol *symbol = &g_array_index(tables->symbols, Symbol, i);

    if (contains(symbol->range, address) && (found == NULL || symbol->is_wanted))
      found = symbol;
  }
  return found;
}

/* The biases that put the lowest address into code if it is an offset, and if it is an address. */
static guint
list_fixed_biases(const Tables *tables, guint64 biases[2])
{
  guint length = 0;

  for (guint i = 0; i < tables->sections->len && length == 0; i++) {
    const Section *section = &g_array_index(tables->sections, Section, i);

    if (contains(section->range, tables->lowest - section->offset + section->range.start))
      biases[length++] = section->range.start - section->offset;
  }
  for (guint i = 0; i < tables->sections->len; i++) {
    if (contains(g_array_index(tables->sections, Section, i).range, tables->lowest)) {
      biases[length++] = 0;
      break;
    }
  }
  return length;
}

/* Where the profile says how far into the function its addresses are. */
static gboolean
find_bias_by_entry(const Tables *tables, guint64 *bias)
{
  const EmberAnnotation *annotation = tables->annotation;
  const guint32 entry = annotation->snapshot->profile->functions[annotation->function].entry;
  const guint32 depth = (guint32) tables->lowest - entry;

  for (guint i = 0; i < tables->symbols->len && entry != 0; i++) {
    const Symbol *symbol = &g_array_index(tables->symbols, Symbol, i);

    if (symbol->is_wanted && (symbol->range.start - entry) % PAGE_BYTES == 0 &&
        contains(symbol->range, symbol->range.start + depth) &&
        tables->highest - tables->lowest < symbol->range.end - symbol->range.start - depth) {
      *bias = symbol->range.start + depth - tables->lowest;
      return TRUE;
    }
  }
  return FALSE;
}

/* A file is loaded at a whole number of pages. That settles it if just one such shift puts all the
 * addresses into a symbol of the function's name. */
static gboolean
find_load_bias(const Tables *tables, guint64 *bias)
{
  guint found = 0;

  for (guint i = 0; i < tables->symbols->len; i++) {
    const Symbol *symbol = &g_array_index(tables->symbols, Symbol, i);
    const guint64 first = symbol->range.start + (tables->lowest - symbol->range.start) % PAGE_BYTES;
    const guint64 last = first + (tables->highest - tables->lowest);

    if (!symbol->is_wanted || last < first || !contains(symbol->range, last))
      continue;
    if (found == 0 || *bias != first - tables->lowest)
      found += contains(symbol->range, last + PAGE_BYTES) ? 2 : 1;
    *bias = first - tables->lowest;
  }
  return found == 1;
}

static gboolean
fits_by_page(const Tables *tables, const Symbol *symbol)
{
  const EmberAnnotation *annotation = tables->annotation;
  const EmberTranslation translation = { .window = symbol->range.start };

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &annotation->entries[id];

    if (entry->position.address != 0 &&
        !contains(symbol->range,
                  ember_translate_address(translation, get_probe(annotation, entry))))
      return FALSE;
  }
  return TRUE;
}

/* Each process loads a file elsewhere, but an address keeps its place within its page. */
static gboolean
find_window(const Tables *tables, guint64 *window)
{
  for (guint i = 0; i < tables->symbols->len; i++) {
    const Symbol *symbol = &g_array_index(tables->symbols, Symbol, i);

    if (!symbol->is_wanted || symbol->range.end - symbol->range.start > PAGE_BYTES ||
        !fits_by_page(tables, symbol))
      continue;
    if (*window != 0 && *window != symbol->range.start)
      return FALSE;
    *window = symbol->range.start;
  }
  return *window != 0;
}

static gboolean
choose_bias(const Tables *tables, guint64 *bias)
{
  guint64 fixed[2];
  const guint n_fixed = list_fixed_biases(tables, fixed);

  for (guint i = 0; i < n_fixed; i++) {
    const Symbol *symbol = find_symbol(tables, tables->lowest + fixed[i]);

    *bias = fixed[i];
    if (symbol != NULL && symbol->is_wanted)
      return TRUE;
  }
  /* An inlined function, or one in a stripped file, has no symbol of its own. */
  if (n_fixed > 0)
    *bias = fixed[0];
  return n_fixed > 0 || find_bias_by_entry(tables, bias) || find_load_bias(tables, bias);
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

/* All that ran, so that a rare event such as a cache miss is seen among the code around it. */
static void
list_executed_ranges(EmberObjectMap *self, const EmberAnnotation *annotation)
{
  for (guint32 i = 0; i < annotation->n_addresses; i++)
    add_range(self->ranges, (EmberRange){ annotation->addresses[i], annotation->addresses[i] + 1 });
}

/* Samples fall on few instructions, so all of the symbol around them is shown. */
static void
list_sampled_ranges(EmberObjectMap *self, const Tables *tables)
{
  const EmberAnnotation *annotation = tables->annotation;
  const Symbol *symbol = NULL;

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const guint64 address =
        ember_translate_address(self->translation, annotation->entries[id].position.address);
    const guint64 probe =
        ember_translate_address(self->translation, get_probe(annotation, &annotation->entries[id]));

    if (annotation->entries[id].position.address == 0)
      continue;
    if (symbol == NULL || !contains(symbol->range, probe))
      symbol = find_symbol(tables, probe);
    if (symbol != NULL && symbol->range.end - symbol->range.start <= MAX_SYMBOL_BYTES)
      add_range(self->ranges, symbol->range);
    else
      add_range(self->ranges, (EmberRange){ address, address + 1 });
  }
}

static gboolean
place_samples(EmberObjectMap *self, Tables *tables, const char *path, GCancellable *cancellable,
              GError **error)
{
  const EmberAnnotation *annotation = tables->annotation;
  const guint32 first = annotation->entries[0].position.address == 0 ? 1 : 0;
  g_autofree char *name = g_filename_display_name(path);

  tables->lowest = get_probe(annotation, &annotation->entries[first]);
  tables->highest = get_probe(annotation, &annotation->entries[annotation->n_entries - 1]);
  if (!read_table(tables, "-ht", path, cancellable, error))
    return FALSE;
  if (tables->sections->len == 0) {
    ember_objdump_reject_output(error);
    return FALSE;
  }
  /* A stripped library still names what it exports. For a static program this fails. */
  if (tables->symbols->len == 0)
    read_table(tables, "-T", path, cancellable, NULL);
  if (choose_bias(tables, &self->translation.bias))
    return TRUE;
  self->translation.bias = 0;
  if (find_window(tables, &self->translation.window))
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
              _("The profile’s addresses cannot be placed in %s: the profile does not say where "
                "that file was loaded."),
              name);
  return FALSE;
}

gboolean
ember_object_map_init(EmberObjectMap *self, const EmberAnnotation *annotation, const char *path,
                      EmberObjdump *objdump, GCancellable *cancellable, GError **error)
{
  g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Section));
  g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
  Tables tables = { annotation, objdump, sections, symbols };

  *self = (EmberObjectMap){ .ranges = g_array_new(FALSE, FALSE, sizeof(EmberRange)) };
  if (!annotation->sampled) {
    list_executed_ranges(self, annotation);
    return TRUE;
  }
  if (ember_annotation_has_detail(annotation) &&
      !place_samples(self, &tables, path, cancellable, error))
    return FALSE;
  list_sampled_ranges(self, &tables);
  return TRUE;
}

void
ember_object_map_clear(EmberObjectMap *self)
{
  g_clear_pointer(&self->ranges, g_array_unref);
}
