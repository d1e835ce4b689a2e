/* The object itself: its state, its properties, and the choices of display. */
#include "ember-document-private.h"
#include "ember-names.h"

enum {
  PROP_STATE = 1,
  PROP_PROGRESS,
  PROP_BUSY,
  PROP_OUTDATED,
  PROP_ERROR_MESSAGE,
  PROP_SEARCH_TEXT,
  PROP_PERCENT,
  PROP_PERCENT_OF_PARENT,
  PROP_SHORT_NAMES,
  PROP_COLOR_BY,
  PROP_DEMANGLE,
  PROP_MERGE_NAMES,
  PROP_NORMALIZED,
  PROP_FIND_CYCLES,
  PROP_CYCLE_CUT,
  PROP_DEFINITIONS,
  PROP_MY_CODE_ONLY,
  PROP_SHOW_PATTERNS,
  PROP_HIDE_PATTERNS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint changed_signal;
static guint failed_signal;

G_DEFINE_FINAL_TYPE(EmberDocument, ember_document, G_TYPE_OBJECT)

void
ember_document_emit(EmberDocument *self, EmberChanges changes)
{
  if (changes & (EMBER_CHANGED_QUERY | EMBER_CHANGED_SNAPSHOT)) {
    ember_lazy_list_update(self->parts, self->query != NULL ? self->query->profile->n_parts : 0);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_BUSY]);
  }
  if (changes & EMBER_CHANGED_PROFILE)
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_STATE]);
  g_signal_emit(self, changed_signal, 0, changes);
}

void
ember_document_fail(EmberDocument *self, const GError *error)
{
  if (self->snapshots != NULL) {
    ember_document_stop_loading(self);
    ember_document_emit(self, EMBER_CHANGED_QUERY);
    g_signal_emit(self, failed_signal, 0, error->message);
    return;
  }
  /* What was asked for is kept, for the title and for another try. */
  self->inputs = g_steal_pointer(&self->wanted);
  ember_document_stop_loading(self);
  self->state = EMBER_DOCUMENT_FAILED;
  self->error_message = g_strdup(error->message);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ERROR_MESSAGE]);
  ember_document_emit(self, EMBER_CHANGED_ALL);
}

void
ember_document_clear(EmberDocument *self)
{
  ember_document_stop_loading(self);
  ember_document_unwatch(self);
  ember_job_cancel(&self->compute_job);
  ember_job_cancel(&self->search_job);
  ember_lazy_list_update(self->parts, 0);

  self->state = EMBER_DOCUMENT_EMPTY;
  g_clear_pointer(&self->error_message, g_free);
  g_clear_pointer(&self->inputs, ember_inputs_free);
  g_clear_pointer(&self->query, ember_query_free);
  g_clear_pointer(&self->pinned, ember_query_free);
  g_clear_pointer(&self->second_event, g_free);
  g_clear_pointer(&self->snapshots, ember_snapshot_set_unref);
  g_clear_pointer(&self->metrics, g_ptr_array_unref);
  g_clear_pointer(&self->search_matches, g_bytes_unref);
  g_ptr_array_set_size(self->undo, 0);
  g_ptr_array_set_size(self->redo, 0);
  g_array_set_size(self->history, 0);
  self->history_position = 0;
  g_hash_table_remove_all(self->shortened);
}

static void
ember_document_dispose(GObject *object)
{
  ember_document_clear(EMBER_DOCUMENT(object));
  G_OBJECT_CLASS(ember_document_parent_class)->dispose(object);
}

static void
ember_document_finalize(GObject *object)
{
  EmberDocument *self = EMBER_DOCUMENT(object);

  g_object_unref(self->parts);
  g_ptr_array_unref(self->monitors);
  g_ptr_array_unref(self->undo);
  g_ptr_array_unref(self->redo);
  g_array_unref(self->history);
  g_hash_table_unref(self->shortened);
  g_free(self->search_text);
  g_strfreev(self->definitions);
  g_strfreev(self->show_patterns);
  g_strfreev(self->hide_patterns);
  G_OBJECT_CLASS(ember_document_parent_class)->finalize(object);
}

static void
ember_document_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberDocument *self = EMBER_DOCUMENT(object);

  switch (id) {
  case PROP_STATE:
    g_value_set_uint(value, self->state);
    break;
  case PROP_PROGRESS:
    g_value_set_double(value, ember_document_get_progress(self));
    break;
  case PROP_BUSY:
    g_value_set_boolean(value, ember_document_is_busy(self));
    break;
  case PROP_OUTDATED:
    g_value_set_boolean(value, ember_document_is_outdated(self));
    break;
  case PROP_ERROR_MESSAGE:
    g_value_set_string(value, self->error_message);
    break;
  case PROP_SEARCH_TEXT:
    g_value_set_string(value, self->search_text);
    break;
  case PROP_PERCENT:
    g_value_set_boolean(value, self->percent);
    break;
  case PROP_PERCENT_OF_PARENT:
    g_value_set_boolean(value, self->percent_of_parent);
    break;
  case PROP_SHORT_NAMES:
    g_value_set_boolean(value, self->short_names);
    break;
  case PROP_COLOR_BY:
    g_value_set_string(value, ember_color_by_names[self->color_by]);
    break;
  case PROP_DEMANGLE:
    g_value_set_boolean(value, self->demangle);
    break;
  case PROP_MERGE_NAMES:
    g_value_set_boolean(value, self->merge_names);
    break;
  case PROP_NORMALIZED:
    g_value_set_boolean(value, self->normalized);
    break;
  case PROP_FIND_CYCLES:
    g_value_set_boolean(value, self->find_cycles);
    break;
  case PROP_CYCLE_CUT:
    g_value_set_double(value, self->cycle_cut);
    break;
  case PROP_DEFINITIONS:
    g_value_set_boxed(value, self->definitions);
    break;
  case PROP_MY_CODE_ONLY:
    g_value_set_boolean(value, self->my_code_only);
    break;
  case PROP_SHOW_PATTERNS:
    g_value_set_boxed(value, self->show_patterns);
    break;
  case PROP_HIDE_PATTERNS:
    g_value_set_boxed(value, self->hide_patterns);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

/* The four that follow return whether @field changed. */

static gboolean
store_flag(gboolean *field, const GValue *value)
{
  const gboolean old = *field;

  *field = g_value_get_boolean(value);
  return *field != old;
}

static gboolean
store_number(double *field, const GValue *value)
{
  const double old = *field;

  *field = g_value_get_double(value);
  return *field != old;
}

static gboolean
store_strings(GStrv *field, const GValue *value)
{
  g_auto(GStrv) old = *field;

  *field = g_value_get_boxed(value) != NULL ? g_value_dup_boxed(value) : g_new0(char *, 1);
  return !g_strv_equal((const char *const *) old, (const char *const *) *field);
}

static gboolean
store_color_by(EmberColorBy *field, const GValue *value)
{
  const EmberColorBy old = *field;

  for (guint i = 0; ember_color_by_names[i] != NULL; i++)
    if (g_strcmp0(ember_color_by_names[i], g_value_get_string(value)) == 0)
      *field = i;
  return *field != old;
}

/* Stores a choice of the user's, and returns what that changes. */
static EmberChanges
store_choice(EmberDocument *self, guint id, const GValue *value)
{
  switch (id) {
  case PROP_PERCENT:
    return store_flag(&self->percent, value) ? EMBER_CHANGED_DISPLAY : 0;
  case PROP_PERCENT_OF_PARENT:
    return store_flag(&self->percent_of_parent, value) ? EMBER_CHANGED_DISPLAY : 0;
  case PROP_SHORT_NAMES:
    return store_flag(&self->short_names, value) ? EMBER_CHANGED_DISPLAY : 0;
  case PROP_COLOR_BY:
    return store_color_by(&self->color_by, value) ? EMBER_CHANGED_DISPLAY : 0;
  case PROP_DEMANGLE:
    return store_flag(&self->demangle, value) ? EMBER_CHANGED_PROFILE : 0;
  case PROP_MERGE_NAMES:
    return store_flag(&self->merge_names, value) ? EMBER_CHANGED_PROFILE : 0;
  case PROP_NORMALIZED:
    return store_flag(&self->normalized, value) ? EMBER_CHANGED_QUERY : 0;
  case PROP_FIND_CYCLES:
    return store_flag(&self->find_cycles, value) ? EMBER_CHANGED_QUERY : 0;
  case PROP_CYCLE_CUT:
    return store_number(&self->cycle_cut, value) ? EMBER_CHANGED_QUERY : 0;
  case PROP_DEFINITIONS:
    return store_strings(&self->definitions, value) ? EMBER_CHANGED_QUERY : 0;
  case PROP_MY_CODE_ONLY:
    return store_flag(&self->my_code_only, value) ? EMBER_CHANGED_MY_CODE | EMBER_CHANGED_QUERY : 0;
  case PROP_SHOW_PATTERNS:
    return store_strings(&self->show_patterns, value) ? EMBER_CHANGED_MY_CODE : 0;
  case PROP_HIDE_PATTERNS:
    return store_strings(&self->hide_patterns, value) ? EMBER_CHANGED_MY_CODE : 0;
  default:
    g_return_val_if_reached(0);
  }
}

static void
follow_choice(EmberDocument *self, EmberChanges changes)
{
  if (changes == EMBER_CHANGED_PROFILE) {
    if (self->snapshots != NULL || self->wanted != NULL)
      ember_document_load(self, ember_document_edit_inputs(self));
    return;
  }
  if (changes & EMBER_CHANGED_QUERY)
    ember_document_query_edited(self);
  if (changes != EMBER_CHANGED_QUERY)
    ember_document_emit(self, changes & ~EMBER_CHANGED_QUERY);
}

static void
ember_document_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberDocument *self = EMBER_DOCUMENT(object);
  EmberChanges changes;

  if (id == PROP_SEARCH_TEXT) {
    ember_document_set_search_text(self, g_value_get_string(value));
    return;
  }
  changes = store_choice(self, id, value);
  if (changes == 0)
    return;
  follow_choice(self, changes);
  g_object_notify_by_pspec(object, spec);
}

static GParamSpec *
flag_spec(const char *name, gboolean initial)
{
  return g_param_spec_boolean(name, NULL, NULL, initial, EMBER_READ_WRITE);
}

static GParamSpec *
strings_spec(const char *name)
{
  return g_param_spec_boxed(name, NULL, NULL, G_TYPE_STRV, EMBER_READ_WRITE);
}

static void
ember_document_class_init(EmberDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->dispose = ember_document_dispose;
  object_class->finalize = ember_document_finalize;
  object_class->get_property = ember_document_get_property;
  object_class->set_property = ember_document_set_property;

  properties[PROP_STATE] = g_param_spec_uint("state", NULL, NULL, EMBER_DOCUMENT_EMPTY,
                                             EMBER_DOCUMENT_FAILED, 0, EMBER_READ);
  properties[PROP_PROGRESS] = g_param_spec_double("progress", NULL, NULL, -1, 1, -1, EMBER_READ);
  properties[PROP_BUSY] = g_param_spec_boolean("busy", NULL, NULL, FALSE, EMBER_READ);
  properties[PROP_OUTDATED] = g_param_spec_boolean("outdated", NULL, NULL, FALSE, EMBER_READ);
  properties[PROP_ERROR_MESSAGE] =
      g_param_spec_string("error-message", NULL, NULL, NULL, EMBER_READ);
  properties[PROP_SEARCH_TEXT] =
      g_param_spec_string("search-text", NULL, NULL, "", EMBER_READ_WRITE);
  properties[PROP_PERCENT] = flag_spec("percent", TRUE);
  properties[PROP_PERCENT_OF_PARENT] = flag_spec("percent-of-parent", FALSE);
  properties[PROP_SHORT_NAMES] = flag_spec("short-names", FALSE);
  properties[PROP_COLOR_BY] = g_param_spec_string("color-by", NULL, NULL, "name", EMBER_READ_WRITE);
  properties[PROP_DEMANGLE] = flag_spec("demangle", FALSE);
  properties[PROP_MERGE_NAMES] = flag_spec("merge-names", FALSE);
  properties[PROP_NORMALIZED] = flag_spec("normalized", FALSE);
  properties[PROP_FIND_CYCLES] = flag_spec("find-cycles", TRUE);
  properties[PROP_CYCLE_CUT] =
      g_param_spec_double("cycle-cut", NULL, NULL, 0, 1, 0, EMBER_READ_WRITE);
  properties[PROP_DEFINITIONS] = strings_spec("definitions");
  properties[PROP_MY_CODE_ONLY] = flag_spec("my-code-only", FALSE);
  properties[PROP_SHOW_PATTERNS] = strings_spec("show-patterns");
  properties[PROP_HIDE_PATTERNS] = strings_spec("hide-patterns");
  g_object_class_install_properties(object_class, N_PROPS, properties);

  changed_signal = g_signal_new("changed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  failed_signal = g_signal_new("failed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_document_init(EmberDocument *self)
{
  self->monitors = g_ptr_array_new_with_free_func(g_object_unref);
  self->undo = g_ptr_array_new_with_free_func((GDestroyNotify) ember_narrowing_free);
  self->redo = g_ptr_array_new_with_free_func((GDestroyNotify) ember_narrowing_free);
  self->parts = ember_part_list_new(self);
  self->history = g_array_new(FALSE, FALSE, sizeof(EmberVisit));
  self->shortened = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  self->search_text = g_strdup("");
  self->definitions = g_new0(char *, 1);
  self->show_patterns = g_new0(char *, 1);
  self->hide_patterns = g_new0(char *, 1);
  self->percent = TRUE;
  self->find_cycles = TRUE;
}

EmberDocument *
ember_document_new(void)
{
  return g_object_new(EMBER_TYPE_DOCUMENT, NULL);
}

EmberDocumentState
ember_document_get_state(EmberDocument *self)
{
  return self->state;
}

gboolean
ember_document_is_busy(EmberDocument *self)
{
  return self->load_job != NULL || self->compute_job != NULL;
}

const EmberSnapshotSet *
ember_document_get_snapshots(EmberDocument *self)
{
  return self->snapshots;
}

const EmberProfile *
ember_document_get_profile(EmberDocument *self)
{
  return self->snapshots != NULL ? self->snapshots->snapshot->profile : NULL;
}

const EmberSnapshot *
ember_document_get_snapshot(EmberDocument *self)
{
  return self->snapshots != NULL ? self->snapshots->snapshot : NULL;
}

const EmberSnapshot *
ember_document_get_second_snapshot(EmberDocument *self)
{
  return self->snapshots != NULL ? self->snapshots->second : NULL;
}

const EmberSnapshot *
ember_document_get_base_snapshot(EmberDocument *self)
{
  const EmberComparison *comparison = ember_document_get_comparison(self);

  return comparison != NULL ? comparison->sides[EMBER_SIDE_BASE].sum : NULL;
}

gboolean
ember_document_get_percent(EmberDocument *self)
{
  return self->percent;
}

gboolean
ember_document_get_percent_of_parent(EmberDocument *self)
{
  return self->percent_of_parent;
}

gboolean
ember_document_get_short_names(EmberDocument *self)
{
  return self->short_names;
}

const char *
ember_document_get_function_name(EmberDocument *self, guint32 function)
{
  const char *name = ember_document_get_profile(self)->functions[function].name;
  char *shortened;

  if (!self->short_names)
    return name;
  shortened = g_hash_table_lookup(self->shortened, name);
  if (shortened == NULL) {
    shortened = ember_name_shorten(name);
    g_hash_table_insert(self->shortened, (gpointer) name, shortened);
  }
  return shortened;
}

gboolean
ember_document_get_my_code_only(EmberDocument *self)
{
  return self->my_code_only;
}

const char *const *
ember_document_get_show_patterns(EmberDocument *self)
{
  return (const char *const *) self->show_patterns;
}

const char *const *
ember_document_get_hide_patterns(EmberDocument *self)
{
  return (const char *const *) self->hide_patterns;
}

EmberColorBy
ember_document_get_color_by(EmberDocument *self)
{
  return self->color_by;
}
