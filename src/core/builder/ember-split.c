#include "ember-split.h"

#include "ember-arguments.h"
#include "ember-builder-private.h"
#include "ember-merge.h"
#include "ember-stack-builder.h"

#include <glib/gi18n.h>

/* The note by which a profile says what its spans have been split by. */
#define NOTE_NAME "Split by"

GStrv
ember_split_parse(const char *split_by)
{
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GString) name = g_string_new(NULL);

  for (const char *at = split_by; at != NULL; at = *at != '\0' ? at + 1 : NULL) {
    if (*at == '\\' && (at[1] == ',' || at[1] == '\\')) {
      g_string_append_c(name, *++at);
    } else if (*at != ',' && *at != '\0') {
      g_string_append_c(name, *at);
    } else {
      if (name->len > 0 && !g_ptr_array_find_with_equal_func(names, name->str, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name->str));
      g_string_truncate(name, 0);
    }
  }
  g_ptr_array_add(names, NULL);
  return (GStrv) g_ptr_array_free(names, FALSE);
}

char *
ember_split_append_name(const char *split_by, const char *name)
{
  GString *list = g_string_new(split_by);

  if (list->len > 0)
    g_string_append_c(list, ',');
  for (const char *at = name; *at != '\0'; at++) {
    if (*at == ',' || *at == '\\')
      g_string_append_c(list, '\\');
    g_string_append_c(list, *at);
  }
  return g_string_free(list, FALSE);
}

void
ember_split_append_value(GString *part_name, const char *name, EmberText value)
{
  if (part_name->len > 0)
    g_string_append(part_name, ", ");
  if (value.data == NULL)
    g_string_append_printf(part_name, "no %s", name);
  else
    g_string_append_printf(part_name, "%s=%.*s", name, (int) value.length, value.data);
}

/* Spans. */

/* The rows that become one part. */
typedef struct {
  char *key; /* "+" or, if it starts inactive, "-"; then its name */
  gint64 cost;
  guint32 found; /* how many groups there were before it */
  guint32 part;
  EmberText values[]; /* by name; they point into the profile's strings */
} Group;

typedef struct {
  Group *group;
  guint32 node;
  guint32 parent; /* an index into the spans, or EMBER_NONE */
  guint32 next;   /* another open span whose last row ended at the same time, or EMBER_NONE */
  gint64 root_end;
} Span;

typedef struct {
  const EmberProfile *profile;
  EmberBuilder *builder;
  GStrv names;
  guint n_names;
  guint8 *is_found; /* by name */
  GPtrArray *groups;
  GHashTable *by_key;
  GString *key;
  EmberText *values;
} Split;

static void
free_group(gpointer group)
{
  g_free(((Group *) group)->key);
  g_free(group);
}

/* Its data is NULL if the span of @row lacks it. */
static EmberText
find_value(const Split *self, const EmberRows *rows, guint32 row, const char *name)
{
  const EmberText details = ember_text(rows->details != NULL ? rows->details[row] : NULL);
  const char *function =
      self->profile->functions[ember_profile_get_node_function(self->profile, rows->ids[row])].name;
  EmberText value = ember_arguments_get(details, ember_text(name));

  if (value.length == 0 && g_str_has_prefix(name, function) && name[strlen(function)] == '.')
    value = ember_arguments_get(details, ember_text(name + strlen(function) + 1));
  return value.length > 0 ? value : (EmberText){ 0 };
}

/* The group of the span that starts in @row, inside one of @outer if that is not NULL. */
static Group *
find_group(Split *self, const EmberPartInfo *part, guint32 row, Group *outer)
{
  gboolean has_own = FALSE;
  Group *group;

  for (guint i = 0; i < self->n_names; i++) {
    const EmberText value = find_value(self, &part->samples, row, self->names[i]);

    self->is_found[i] |= value.data != NULL;
    has_own |= value.data != NULL;
    self->values[i] = value.data != NULL || outer == NULL ? value : outer->values[i];
  }
  if (!has_own && outer != NULL)
    return outer;

  g_string_truncate(self->key, 0);
  for (guint i = 0; i < self->n_names; i++)
    ember_split_append_value(self->key, self->names[i], self->values[i]);
  g_string_prepend_c(self->key, part->starts_inactive ? '-' : '+');
  group = g_hash_table_lookup(self->by_key, self->key->str);
  if (group != NULL)
    return group;
  if (!ember_builder_has_room(self->builder, self->groups->len, &ember_limit_parts))
    return self->groups->pdata[0];

  group = g_malloc(sizeof *group + self->n_names * sizeof *group->values);
  *group = (Group){ .key = g_strdup(self->key->str), .found = self->groups->len };
  memcpy(group->values, self->values, self->n_names * sizeof *group->values);
  g_ptr_array_add(self->groups, group);
  g_hash_table_insert(self->by_key, group->key, group);
  return group;
}

/* The rows of a root follow each other without a gap, but those of overlapping roots are mixed. So
 * a row belongs to the root whose last row ended where it starts. */
typedef struct {
  GArray *spans;
  GHashTable *by_end; /* the span of each unfinished root's last row, plus one */
} Roots;

static Span *
get_span(const Roots *roots, guint32 index)
{
  return &g_array_index(roots->spans, Span, index);
}

static guint32
get_first_ending(const Roots *roots, gint64 time)
{
  return GPOINTER_TO_UINT(g_hash_table_lookup(roots->by_end, GSIZE_TO_POINTER(time))) - 1;
}

static void
set_first_ending(const Roots *roots, gint64 time, guint32 span)
{
  if (span == EMBER_NONE)
    g_hash_table_remove(roots->by_end, GSIZE_TO_POINTER(time));
  else
    g_hash_table_insert(roots->by_end, GSIZE_TO_POINTER(time), GUINT_TO_POINTER(span + 1));
}

/* The span of @node that is open at @time, or EMBER_NONE. Its root no longer waits for a row. */
static guint32
take_open_span(const Roots *roots, guint32 node, gint64 time)
{
  guint32 before = EMBER_NONE;

  for (guint32 last = get_first_ending(roots, time); last != EMBER_NONE;
       before = last, last = get_span(roots, last)->next) {
    guint32 open = last;

    while (open != EMBER_NONE && get_span(roots, open)->node != node)
      open = get_span(roots, open)->parent;
    if (open == EMBER_NONE)
      continue;
    if (before == EMBER_NONE)
      set_first_ending(roots, time, get_span(roots, last)->next);
    else
      get_span(roots, before)->next = get_span(roots, last)->next;
    return open;
  }
  return EMBER_NONE;
}

static guint32
find_span(Split *self, const Roots *roots, const EmberPartInfo *part, guint32 row)
{
  const EmberRows *rows = &part->samples;
  const guint32 node = rows->ids[row];
  const guint32 above = self->profile->nodes.nodes[node].parent;
  const gint64 start = rows->starts[row];
  const gboolean is_first = rows->counts[row] > 0;
  const guint32 open = is_first && above == EMBER_ROOT
                           ? EMBER_NONE
                           : take_open_span(roots, is_first ? above : node, start);
  Span span = { .node = node, .parent = open, .root_end = start };

  if (!is_first && open != EMBER_NONE)
    return open;
  span.group =
      find_group(self, part, row, open != EMBER_NONE ? get_span(roots, open)->group : NULL);
  if (open != EMBER_NONE)
    span.root_end = get_span(roots, open)->root_end;
  else if (rows->durations != NULL &&
           __builtin_add_overflow(start, rows->durations[row], &span.root_end))
    span.root_end = G_MAXINT64;
  g_array_append_val(roots->spans, span);
  return roots->spans->len - 1;
}

static gint64
get_end(const EmberRows *rows, guint32 row)
{
  return (rows->ends != NULL ? rows->ends : rows->starts)[row];
}

/* Returns the group of each row. */
static Group **
group_rows(Split *self, const EmberPartInfo *part)
{
  const EmberRows *rows = &part->samples;
  const gint64 *costs = ember_rows_get_costs(rows, self->profile->default_event);
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
  g_autoptr(GHashTable) by_end = g_hash_table_new(NULL, NULL);
  const Roots roots = { spans, by_end };
  Group **groups = g_new(Group *, rows->length);

  for (guint32 row = 0; row < rows->length; row++) {
    const guint32 index = find_span(self, &roots, part, row);
    Span *span = get_span(&roots, index);

    groups[row] = span->group;
    span->group->cost += costs != NULL ? costs[row] : 0;
    if (get_end(rows, row) < span->root_end) {
      span->next = get_first_ending(&roots, get_end(rows, row));
      set_first_ending(&roots, get_end(rows, row), index);
    }
  }
  return groups;
}

static gboolean
has_any_argument(const Split *self, const EmberRows *rows)
{
  for (guint32 row = 0; row < rows->length; row++) {
    for (guint i = 0; i < self->n_names; i++) {
      if (find_value(self, rows, row, self->names[i]).data != NULL)
        return TRUE;
    }
  }
  return FALSE;
}

/* Samples have no arguments, and a summary such as clang's totals means nothing without its name.
 */
static gboolean
stays_whole(const Split *self, const EmberPartInfo *part)
{
  return part->samples.counts == NULL || part->samples.starts == NULL ||
         (part->starts_inactive && !has_any_argument(self, &part->samples));
}

static int
compare_groups(gconstpointer left, gconstpointer right)
{
  const Group *a = *(const Group *const *) left;
  const Group *b = *(const Group *const *) right;

  return a->cost != b->cost ? EMBER_COMPARE(b->cost, a->cost) : EMBER_COMPARE(a->found, b->found);
}

static void
add_parts(const Split *self)
{
  g_ptr_array_sort(self->groups, compare_groups);
  for (guint i = 0; i < self->groups->len; i++) {
    Group *group = self->groups->pdata[i];
    EmberPartInfo *part;

    group->part = ember_builder_add_part(self->builder, (EmberText){ 0 });
    part = ember_builder_get_part(self->builder, group->part);
    part->name = ember_builder_intern(self->builder, ember_text(group->key + 1));
    part->starts_inactive = group->key[0] == '-';
  }
}

static void
copy_rows(const Split *self, const EmberPartInfo *part, Group *const *groups)
{
  const EmberRows *rows = &part->samples;
  g_autofree gint64 *costs = g_new(gint64, rows->n_costs + 1);
  const char *path = ember_builder_intern(self->builder, ember_text(part->path));

  for (guint32 row = 0; row < rows->length; row++) {
    EmberPartInfo *target = ember_builder_get_part(self->builder, groups[row]->part);
    const EmberSample sample = {
      .part = groups[row]->part,
      .node = rows->ids[row],
      .costs = costs,
      .n_costs = rows->n_costs,
      .calls = rows->counts[row],
      .timed = TRUE,
      .start = rows->starts[row],
      .end = get_end(rows, row),
      .details = ember_text(rows->details != NULL ? rows->details[row] : NULL),
      .duration = rows->durations != NULL ? rows->durations[row] : 0,
    };

    for (guint32 event = 0; event < rows->n_costs; event++)
      costs[event] = rows->costs[event] != NULL ? rows->costs[event][row] : 0;
    target->is_damaged |= part->is_damaged;
    if (*target->path == '\0')
      target->path = path;
    ember_builder_add_sample(self->builder, &sample);
  }
}

static gboolean
check_names(const Split *self, GError **error)
{
  const GPtrArray *paths = self->profile->paths;
  g_autofree char *file = NULL;
  g_autofree char *known = NULL;
  guint missing = 0;

  while (missing < self->n_names && self->is_found[missing])
    missing++;
  if (missing == self->n_names)
    return TRUE;
  file = g_filename_display_name(paths->len > 0 ? paths->pdata[0] : "");
  known = g_strjoinv(", ", (GStrv) ember_profile_list_arguments(self->profile));
  if (*known != '\0')
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s: no span has the argument “%s”. Its arguments are: %s."), file,
                self->names[missing], known);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s: it cannot be split by “%s”, as its spans have no arguments."), file,
                self->names[missing]);
  return FALSE;
}

static gboolean
split(Split *self, GError **error)
{
  const EmberProfile *profile = self->profile;
  g_autoptr(GPtrArray) of_rows = g_ptr_array_new_with_free_func(g_free); /* by part */
  g_autofree guint8 *stays = g_new0(guint8, profile->n_parts + 1);

  for (guint32 part = 0; part < profile->n_parts; part++) {
    stays[part] = stays_whole(self, &profile->parts[part]);
    g_ptr_array_add(of_rows, stays[part] ? NULL : group_rows(self, &profile->parts[part]));
  }
  if (!check_names(self, error))
    return FALSE;

  add_parts(self);
  ember_builder_add_parts(self->builder, profile, stays);
  ember_builder_copy_series(self->builder, profile, FALSE);
  for (guint32 part = 0; part < profile->n_parts && self->builder->error == NULL; part++) {
    if (!stays[part])
      copy_rows(self, &profile->parts[part], of_rows->pdata[part]);
  }
  return TRUE;
}

/* A profile may have been saved after it was split. */
static gboolean
is_split_by(const EmberProfile *profile, const char *split_by)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, i);

    if (g_str_equal(note->name, NOTE_NAME) && g_str_equal(note->value, split_by))
      return TRUE;
  }
  return FALSE;
}

EmberProfile *
ember_profile_split_spans(const EmberProfile *profile, const char *split_by, GError **error)
{
  g_auto(GStrv) names = ember_split_parse(split_by);

  if (names[0] == NULL || !(profile->features & EMBER_HAS_SPANS) ||
      !(profile->features & EMBER_HAS_TIMES) || is_split_by(profile, split_by))
    return ember_profile_ref(profile);

  const guint n_names = g_strv_length(names);
  g_autoptr(EmberBuilder) builder = ember_builder_new_sharing(profile);
  g_autofree guint8 *is_found = g_new0(guint8, n_names);
  g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
  g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) key = g_string_new(NULL);
  g_autofree EmberText *values = g_new0(EmberText, n_names);
  Split self = { profile, builder, names, n_names, is_found, groups, by_key, key, values };

  if (!split(&self, error))
    return NULL;
  ember_builder_add_note(builder, EMBER_TEXT(NOTE_NAME), ember_text(split_by));
  return ember_builder_finish(g_steal_pointer(&builder), error);
}
