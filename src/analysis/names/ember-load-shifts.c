/* An address keeps its place in its page. So each pair of addresses with one such place votes for
 * their distance, and the true distance gets a vote from all the code that both runs met. */
#include "ember-load-shifts.h"

#define PAGE_BYTES 4096U
/* How many addresses with one place in their pages are kept. It keeps the voting linear. */
#define MAX_CANDIDATES 8U
/* Two builds share a few places by chance, so a shift must fit one address in this many. */
#define LEAST_SHARE 4U

typedef struct {
  guint64 addresses[MAX_CANDIDATES];
  guint length;
} Candidates;

typedef struct {
  GHashTable *by_place; /* Candidates */
  guint n_known;
} Object;

typedef struct {
  GHashTable *votes; /* by distance */
  guint n_addresses;
  guint n_votes;
  guint64 distance; /* the one with so many votes */
} Shift;

struct _EmberLoadShifts {
  EmberBuilder *builder;
  guint32 n_indexed;   /* of the builder's functions */
  GHashTable *objects; /* both are by the builder's string */
  GHashTable *shifts;
};

static void
free_object(gpointer data)
{
  g_hash_table_unref(((Object *) data)->by_place);
  g_free(data);
}

static void
free_shift(gpointer data)
{
  g_hash_table_unref(((Shift *) data)->votes);
  g_free(data);
}

EmberLoadShifts *
ember_load_shifts_new(EmberBuilder *builder)
{
  EmberLoadShifts *self = g_new(EmberLoadShifts, 1);

  *self = (EmberLoadShifts){
    .builder = builder,
    .objects = g_hash_table_new_full(NULL, NULL, NULL, free_object),
    .shifts = g_hash_table_new_full(NULL, NULL, NULL, free_shift),
  };
  return self;
}

void
ember_load_shifts_free(EmberLoadShifts *self)
{
  g_hash_table_unref(self->objects);
  g_hash_table_unref(self->shifts);
  g_free(self);
}

/* It goes by the name, as exports do not keep the flag of an unnamed function. */
static gboolean
get_address(const EmberFunctionInfo *function, guint64 *address)
{
  return function->object[0] != '\0' && g_str_has_prefix(function->name, "0x") &&
         g_ascii_string_to_unsigned(function->name + 2, 16, 0, G_MAXUINT64, address, NULL);
}

static void
add_known(EmberLoadShifts *self, const char *path, guint64 address)
{
  Object *object = g_hash_table_lookup(self->objects, path);
  gpointer place = GUINT_TO_POINTER(address % PAGE_BYTES);

  if (object == NULL) {
    object = g_new0(Object, 1);
    object->by_place = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(self->objects, (gpointer) path, object);
  }

  Candidates *candidates = g_hash_table_lookup(object->by_place, place);

  if (candidates == NULL) {
    candidates = g_new0(Candidates, 1);
    g_hash_table_insert(object->by_place, place, candidates);
  }
  if (candidates->length < MAX_CANDIDATES) {
    candidates->addresses[candidates->length++] = address;
    object->n_known++;
  }
}

static void
vote(EmberLoadShifts *self, const char *path, guint64 address)
{
  const Object *object = g_hash_table_lookup(self->objects, path);
  Shift *shift = g_hash_table_lookup(self->shifts, path);

  if (object == NULL)
    return;
  if (shift == NULL) {
    shift = g_new0(Shift, 1);
    shift->votes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_insert(self->shifts, (gpointer) path, shift);
  }
  shift->n_addresses++;

  const Candidates *candidates =
      g_hash_table_lookup(object->by_place, GUINT_TO_POINTER(address % PAGE_BYTES));

  for (guint i = 0; candidates != NULL && i < candidates->length; i++) {
    const guint64 distance = candidates->addresses[i] - address;
    const guint n_votes = GPOINTER_TO_UINT(g_hash_table_lookup(shift->votes, &distance)) + 1;

    g_hash_table_insert(shift->votes, g_memdup2(&distance, sizeof distance),
                        GUINT_TO_POINTER(n_votes));
    if (n_votes > shift->n_votes || (n_votes == shift->n_votes && distance == 0)) {
      shift->n_votes = n_votes;
      shift->distance = distance;
    }
  }
}

static gboolean
is_doubtful(gpointer path, gpointer value, gpointer objects)
{
  const Object *object = g_hash_table_lookup(objects, path);
  const Shift *shift = value;

  return shift->distance == 0 ||
         (guint64) shift->n_votes * LEAST_SHARE < MIN(shift->n_addresses, object->n_known);
}

void
ember_load_shifts_measure(EmberLoadShifts *self, const EmberProfile *run)
{
  const EmberProfile *joined = ember_builder_get_profile(self->builder);
  guint64 address;

  for (; self->n_indexed < joined->n_functions; self->n_indexed++) {
    if (get_address(&joined->functions[self->n_indexed], &address))
      add_known(self, joined->functions[self->n_indexed].object, address);
  }
  g_hash_table_remove_all(self->shifts);
  for (guint32 id = 0; id < run->n_functions; id++) {
    if (get_address(&run->functions[id], &address))
      vote(self, ember_builder_intern(self->builder, ember_text(run->functions[id].object)),
           address);
  }
  g_hash_table_foreach_remove(self->shifts, is_doubtful, self->objects);
}

void
ember_load_shifts_apply(const EmberLoadShifts *self, EmberFunctionInfo *function)
{
  const Shift *shift = g_hash_table_lookup(self->shifts, function->object);
  char name[sizeof "0x0123456789abcdef"];
  guint64 address;

  if (shift == NULL || !get_address(function, &address))
    return;
  g_snprintf(name, sizeof name, "0x%" G_GINT64_MODIFIER "x", address + shift->distance);
  function->name = ember_builder_intern(self->builder, ember_text(name));
}
