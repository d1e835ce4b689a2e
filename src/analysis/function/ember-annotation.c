#include "ember-annotation.h"

#include "ember-annotation-builder.h"
#include "ember-calls.h"

/* Cost from parts that have no cost lines, such as all of a pstats file, has no line or address. */
static void
add_unplaced_cost(EmberAnnotationBuilder *builder)
{
  const EmberCosts *costs = &builder->snapshot->costs[builder->function];
  const EmberPosition nowhere = {
    .file = builder->snapshot->profile->functions[builder->function].file
  };
  const gboolean is_all = builder->entries->len == 0;
  g_autoptr(GArray) callees = NULL;
  gint64 rest = costs->self;
  guint32 entry;

  for (guint32 id = 0; id < builder->entries->len; id++)
    ember_accumulate(&rest,
                     -MAX(ember_annotation_builder_get_entry(builder, id)->self, -G_MAXINT64));
  entry = ember_annotation_builder_add_entry(builder, nowhere);
  ember_accumulate(&ember_annotation_builder_get_entry(builder, entry)->self, rest);
  ember_accumulate(&ember_annotation_builder_get_entry(builder, entry)->inclusive,
                   is_all ? costs->inclusive : rest);
  if (!is_all)
    return;

  callees = ember_snapshot_list_callees(builder->snapshot, builder->function);
  for (guint i = 0; i < callees->len; i++) {
    const EmberCallCost *callee = &g_array_index(callees, EmberCallCost, i);
    const guint32 id = ember_annotation_builder_add_call(builder, entry, callee->callee);

    *ember_annotation_builder_get_call(builder, id) = (EmberCallSite){
      entry, callee->callee, callee->cost, callee->calls, callee->callee == builder->function,
    };
  }
}

static int
compare_positions(const EmberPosition *first, const EmberPosition *second, EmberDetail detail)
{
  if (detail == EMBER_DETAIL_INSTRUCTION)
    return EMBER_COMPARE(first->address, second->address);
  if (first->file != second->file)
    return strcmp(first->file, second->file);
  return EMBER_COMPARE(first->line, second->line);
}

static int
compare_entry_ids(gconstpointer first, gconstpointer second, gpointer user_data)
{
  const EmberAnnotationBuilder *builder = user_data;

  return compare_positions(
      &ember_annotation_builder_get_entry(builder, *(const guint32 *) first)->position,
      &ember_annotation_builder_get_entry(builder, *(const guint32 *) second)->position,
      builder->detail);
}

static int
compare_calls(gconstpointer a, gconstpointer b)
{
  const EmberCallSite *first = a;
  const EmberCallSite *second = b;

  return first->entry != second->entry ? EMBER_COMPARE(first->entry, second->entry)
                                       : EMBER_COMPARE(second->cost, first->cost);
}

static int
compare_jumps(gconstpointer a, gconstpointer b)
{
  const EmberJump *first = a;
  const EmberJump *second = b;

  return first->entry != second->entry ? EMBER_COMPARE(first->entry, second->entry)
                                       : EMBER_COMPARE(second->taken, first->taken);
}

static void
drop_idle_calls(EmberAnnotationBuilder *builder)
{
  guint32 kept = 0;

  for (guint32 id = 0; id < builder->calls->len; id++) {
    const EmberCallSite call = *ember_annotation_builder_get_call(builder, id);

    if (call.cost != 0 || call.count != 0)
      *ember_annotation_builder_get_call(builder, kept++) = call;
  }
  g_array_set_size(builder->calls, kept);
}

/* The ids of the entries at which something happened, in the order of their positions. */
static GArray *
list_busy_entries(EmberAnnotationBuilder *builder)
{
  g_autofree guint8 *busy = g_new0(guint8, builder->entries->len);
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint32 id = 0; id < builder->calls->len; id++)
    busy[ember_annotation_builder_get_call(builder, id)->entry] = TRUE;
  for (guint32 id = 0; id < builder->jumps->len; id++)
    busy[g_array_index(builder->jumps, EmberJump, id).entry] = TRUE;
  for (guint32 id = 0; id < builder->entries->len; id++) {
    const EmberAnnotationEntry *entry = ember_annotation_builder_get_entry(builder, id);

    if (busy[id] || entry->self != 0 || entry->inclusive != 0)
      g_array_append_val(ids, id);
  }
  g_array_sort_with_data(ids, compare_entry_ids, builder);
  return ids;
}

static void
take_table(EmberAnnotation *self, EmberAnnotationBuilder *builder)
{
  g_autoptr(GArray) ids = list_busy_entries(builder);
  g_autofree guint32 *new_id = g_new(guint32, builder->entries->len);

  self->n_entries = ids->len;
  self->entries = g_new(EmberAnnotationEntry, ids->len);
  for (guint32 i = 0; i < ids->len; i++) {
    new_id[g_array_index(ids, guint32, i)] = i;
    self->entries[i] = *ember_annotation_builder_get_entry(builder, g_array_index(ids, guint32, i));
  }

  self->n_calls = builder->calls->len;
  self->n_jumps = builder->jumps->len;
  for (guint32 id = 0; id < self->n_calls; id++)
    ember_annotation_builder_get_call(builder, id)->entry =
        new_id[ember_annotation_builder_get_call(builder, id)->entry];
  for (guint32 id = 0; id < self->n_jumps; id++) {
    EmberJump *jump = &g_array_index(builder->jumps, EmberJump, id);

    jump->entry = new_id[jump->entry];
  }
  g_array_sort(builder->calls, compare_calls);
  g_array_sort(builder->jumps, compare_jumps);
  self->calls = g_array_steal(builder->calls, NULL);
  self->jumps = g_array_steal(builder->jumps, NULL);

  for (guint32 id = 0; id < self->n_calls; id++) {
    EmberAnnotationEntry *entry = &self->entries[self->calls[id].entry];

    if (entry->n_calls++ == 0)
      entry->calls = &self->calls[id];
  }
}

static int
compare_files(gconstpointer a, gconstpointer b, gpointer own_file)
{
  const EmberAnnotatedFile *first = a;
  const EmberAnnotatedFile *second = b;

  if (first->path == own_file || second->path == own_file)
    return (second->path == own_file) - (first->path == own_file);
  return EMBER_COMPARE(second->inclusive, first->inclusive);
}

static void
list_files(EmberAnnotation *self)
{
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(EmberAnnotatedFile));

  for (guint32 id = 0; id < self->n_entries;) {
    EmberAnnotatedFile file = { .path = self->entries[id].position.file, .first_entry = id };

    for (; id < self->n_entries && self->entries[id].position.file == file.path;
         id++, file.n_entries++)
      ember_accumulate(&file.inclusive, self->entries[id].inclusive);
    g_array_append_val(files, file);
  }
  g_array_sort_with_data(files, compare_files,
                         (gpointer) self->snapshot->profile->functions[self->function].file);
  self->n_files = files->len;
  self->files = g_array_steal(files, NULL);
}

static int
compare_addresses(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(*(const guint64 *) first, *(const guint64 *) second);
}

static void
list_addresses(EmberAnnotation *self, const EmberAnnotationBuilder *builder)
{
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));

  for (guint32 id = 0; id < builder->entries->len; id++) {
    const guint64 address = ember_annotation_builder_get_entry(builder, id)->position.address;

    if (address != 0)
      g_array_append_val(addresses, address);
  }
  g_array_sort(addresses, compare_addresses);
  self->n_addresses = addresses->len;
  self->addresses = g_array_steal(addresses, NULL);
}

static EmberAnnotation *
annotate(EmberAnnotationBuilder *builder)
{
  EmberAnnotation *self = g_atomic_rc_box_new0(EmberAnnotation);
  const EmberFeatures features = builder->snapshot->profile->features;

  if (features & EMBER_HAS_GRAPH)
    ember_annotation_builder_add_cost_lines(builder);
  if (features & EMBER_HAS_STACKS) {
    self->sampled = builder->entries->len == 0;
    ember_annotation_builder_add_stacks(builder);
    ember_annotation_builder_apply_location_costs(builder);
  }
  add_unplaced_cost(builder);
  drop_idle_calls(builder);

  self->snapshot = ember_snapshot_ref(builder->snapshot);
  self->function = builder->function;
  self->detail = builder->detail;
  self->estimated = builder->estimated;
  take_table(self, builder);
  self->has_late_calls = self->sampled && (features & EMBER_HAS_RETURN_LINES) &&
                         builder->move == NULL &&
                         (self->n_calls > 0 || self->snapshot->query->filters->len > 0) &&
                         ember_annotation_has_detail(self);
  if (self->detail == EMBER_DETAIL_LINE)
    list_files(self);
  else
    list_addresses(self, builder);
  return self;
}

EmberAnnotation *
ember_annotation_new(const EmberSnapshot *snapshot, guint32 function, EmberDetail detail)
{
  return ember_annotation_new_moved(snapshot, function, detail, NULL, NULL);
}

EmberAnnotation *
ember_annotation_new_moved(const EmberSnapshot *snapshot, guint32 function, EmberDetail detail,
                           EmberMoveFunc move, gconstpointer data)
{
  g_auto(EmberAnnotationBuilder) builder = { 0 };

  ember_annotation_builder_init(&builder, snapshot, function, detail);
  builder.move = move;
  builder.move_data = data;
  return annotate(&builder);
}

EmberAnnotation *
ember_annotation_ref(const EmberAnnotation *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_annotation(gpointer data)
{
  EmberAnnotation *self = data;

  ember_snapshot_unref((EmberSnapshot *) self->snapshot);
  g_free(self->entries);
  g_free(self->calls);
  g_free(self->jumps);
  g_free(self->files);
  g_free(self->addresses);
}

void
ember_annotation_unref(EmberAnnotation *self)
{
  g_atomic_rc_box_release_full(self, clear_annotation);
}

const EmberAnnotationEntry *
ember_annotation_find(const EmberAnnotation *self, const EmberPosition *position)
{
  guint32 low = 0;
  guint32 high = self->n_entries;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;
    const int order = compare_positions(position, &self->entries[middle].position, self->detail);

    if (order == 0)
      return &self->entries[middle];
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

gboolean
ember_annotation_has_detail(const EmberAnnotation *self)
{
  for (guint32 id = 0; id < self->n_entries; id++) {
    const EmberPosition *position = &self->entries[id].position;

    if ((self->detail == EMBER_DETAIL_LINE ? position->line : position->address) != 0)
      return TRUE;
  }
  return FALSE;
}
