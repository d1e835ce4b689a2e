#include "ember-symbol-table.h"

#include "ember-id-table.h"
#include "ember-symbol-name.h"

void
ember_symbol_table_add(EmberSymbolTable *self, EmberRange range, EmberSymbol symbol)
{
  const guint32 id = self->ranges.length;

  EMBER_RESERVE(self->symbols, id, self->capacity);
  self->symbols[id] = symbol;
  ember_intervals_add(&self->ranges, range, id);
}

void
ember_symbol_table_finish(EmberSymbolTable *self)
{
  EmberInterval *items = self->ranges.items;

  ember_intervals_sort(&self->ranges);
  /* Of several aliases without a size, this leaves only the last with any code, as in perf. */
  for (guint32 at = 0; at + 1 < self->ranges.length; at++) {
    if (self->symbols[items[at].value].lacks_size)
      items[at].range.end = MIN(items[at].range.end, items[at + 1].range.start);
  }
  ember_intervals_link(&self->ranges);
}

void
ember_symbol_table_clear(EmberSymbolTable *self)
{
  ember_intervals_clear(&self->ranges);
  g_free(self->symbols);
  *self = (EmberSymbolTable){ 0 };
}

/* perf's order among aliases: the binding, fewer underscores in front, then the longer name. */
static int
compare_aliases(const EmberSymbol *first, const EmberSymbol *second)
{
  if (first->binding != second->binding)
    return EMBER_COMPARE(first->binding, second->binding);

  g_autofree char *first_name = ember_symbol_get_name(first->name);
  g_autofree char *second_name = ember_symbol_get_name(second->name);
  const int by_underscores = EMBER_COMPARE(strspn(second_name, "_"), strspn(first_name, "_"));

  return by_underscores != 0 ? by_underscores
                             : EMBER_COMPARE(strlen(first_name), strlen(second_name));
}

/* Demangling all aliases would be slow, so the choice is made when they are first hit. All of them
 * then stand for the best. */
static void
choose_alias(EmberSymbolTable *self, guint32 found)
{
  EmberInterval *items = self->ranges.items;
  guint32 best = items[found].value;
  guint32 first = found;
  guint32 last = found;

  while (first > 0 && items[first - 1].range.start == items[found].range.start)
    first--;
  while (last + 1 < self->ranges.length && items[last + 1].range.start == items[found].range.start)
    last++;
  for (guint32 at = first; at <= last; at++) {
    const guint32 id = items[at].value;
    const int order = id == best || items[at].range.end == items[at].range.start
                          ? -1
                          : compare_aliases(&self->symbols[id], &self->symbols[best]);

    if (order > 0 || (order == 0 && id < best))
      best = id;
  }
  for (guint32 at = first; at <= last; at++) {
    if (items[at].range.end > items[at].range.start)
      items[at].value = best;
  }
  self->symbols[best].is_chosen = TRUE;
}

const EmberSymbol *
ember_symbol_table_find(EmberSymbolTable *self, guint64 address, EmberRange *range)
{
  const EmberInterval *found = ember_intervals_find(&self->ranges, address);

  if (found == NULL)
    return NULL;
  if (!self->symbols[found->value].is_chosen)
    choose_alias(self, found - self->ranges.items);
  *range = found->range;
  return &self->symbols[found->value];
}

guint64
ember_symbol_table_find_address(const EmberSymbolTable *self, const char *name)
{
  for (guint32 at = 0; at < self->ranges.length; at++) {
    if (g_str_equal(self->symbols[self->ranges.items[at].value].name, name))
      return self->ranges.items[at].range.start;
  }
  return 0;
}

static gboolean
has_name(guint32 at, gconstpointer name, gconstpointer table)
{
  const EmberSymbolTable *self = table;

  return g_str_equal(self->symbols[self->ranges.items[at].value].name, name);
}

static void
number_namesakes(EmberSymbolTable *self)
{
  const EmberInterval *items = self->ranges.items;
  g_auto(EmberIdTable) first_with_name = { 0 };
  g_autofree guint32 *latest = g_new(guint32, self->ranges.length); /* by the first with a name */

  for (guint32 at = 0; at < self->ranges.length; at++) {
    EmberSymbol *symbol = &self->symbols[items[at].value];
    const guint32 hash = ember_hash_text(ember_text(symbol->name));
    const guint32 first = ember_id_table_find(&first_with_name, hash, has_name, symbol->name, self);

    if (first == EMBER_NONE) {
      ember_id_table_insert(&first_with_name, hash, at);
      latest[at] = at;
    } else if (items[latest[first]].range.start != items[at].range.start) {
      EmberSymbol *before = &self->symbols[items[latest[first]].value];

      before->ordinal = MAX(before->ordinal, 1);
      symbol->ordinal = before->ordinal + 1;
      latest[first] = at;
    }
  }
  self->has_ordinals = TRUE;
}

guint32
ember_symbol_table_get_ordinal(EmberSymbolTable *self, const EmberSymbol *symbol)
{
  /* A linker lets only one of a name be seen from outside. */
  if (symbol->binding != EMBER_BINDING_LOCAL)
    return 0;
  if (!self->has_ordinals)
    number_namesakes(self);
  return symbol->ordinal;
}
