#include "ember-notebook.h"

struct _EmberNotebook {
  GObject parent_instance;

  EmberProfile *profile;
  GArray *notes;
  GArray *saved;
  GHashTable *function_texts; /* made when it is asked for */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(EmberNotebook, ember_notebook, G_TYPE_OBJECT)

static EmberFunctionInfo
get_function(const EmberUserNote *note)
{
  return (EmberFunctionInfo){ note->function, note->file, note->object, note->line, note->column };
}

static const EmberUserNote *
find(const GArray *notes, const EmberUserNote *subject)
{
  const EmberFunctionInfo function = get_function(subject);
  const guint index = subject->function != NULL
                          ? ember_user_notes_find_function(notes, &function)
                          : ember_user_notes_find_range(notes, subject->range);

  return index != EMBER_NONE ? ember_user_notes_get(notes, index) : NULL;
}

static void
set_text(GArray *notes, const EmberUserNote *subject, const char *text)
{
  const EmberFunctionInfo function = get_function(subject);

  if (subject->function != NULL)
    ember_user_notes_set_function(notes, &function, text);
  else
    ember_user_notes_set_range(notes, subject->range, text);
}

/* Takes @notes. */
static void
replace(GArray **field, GArray *notes)
{
  g_clear_pointer(field, g_array_unref);
  *field = notes;
}

void
ember_notebook_set_profile(EmberNotebook *self, const EmberProfile *profile)
{
  g_return_if_fail(EMBER_IS_NOTEBOOK(self));

  g_clear_pointer(&self->function_texts, g_hash_table_unref);
  g_clear_pointer(&self->profile, ember_profile_unref);
  if (profile != NULL) {
    self->profile = ember_profile_ref(profile);
  } else {
    g_array_set_size(self->notes, 0);
    g_array_set_size(self->saved, 0);
  }
}

void
ember_notebook_read(EmberNotebook *self, const GArray *notes)
{
  g_return_if_fail(EMBER_IS_NOTEBOOK(self) && self->profile == NULL);

  replace(&self->notes, ember_user_notes_copy(notes));
  replace(&self->saved, ember_user_notes_copy(notes));
}

const GArray *
ember_notebook_get_notes(EmberNotebook *self)
{
  g_return_val_if_fail(EMBER_IS_NOTEBOOK(self), NULL);

  return self->notes;
}

/* By the id of their function. */
static GHashTable *
get_function_texts(EmberNotebook *self)
{
  if (self->function_texts != NULL)
    return self->function_texts;
  self->function_texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (guint i = 0; self->profile != NULL && i < self->notes->len; i++) {
    const EmberUserNote *note = ember_user_notes_get(self->notes, i);
    const guint32 function =
        note->function != NULL ? ember_user_note_find_function(note, self->profile) : EMBER_NONE;

    if (function != EMBER_NONE)
      g_hash_table_insert(self->function_texts, GUINT_TO_POINTER(function), g_strdup(note->text));
  }
  return self->function_texts;
}

const char *
ember_notebook_get_function_text(EmberNotebook *self, guint32 function)
{
  g_return_val_if_fail(EMBER_IS_NOTEBOOK(self), NULL);

  return g_hash_table_lookup(get_function_texts(self), GUINT_TO_POINTER(function));
}

const char *
ember_notebook_get_range_text(EmberNotebook *self, EmberTimeRange range)
{
  const EmberUserNote *note = ember_notebook_find(self, &(EmberUserNote){ .range = range });

  return note != NULL ? note->text : NULL;
}

const EmberUserNote *
ember_notebook_find(EmberNotebook *self, const EmberUserNote *subject)
{
  g_return_val_if_fail(EMBER_IS_NOTEBOOK(self), NULL);

  return find(self->notes, subject);
}

void
ember_notebook_write(EmberNotebook *self, const EmberUserNote *subject, const char *text)
{
  g_return_if_fail(EMBER_IS_NOTEBOOK(self) && self->profile != NULL);

  /* @subject and @text may be those of the note that goes. */
  GArray *notes = ember_user_notes_copy(self->notes);

  set_text(notes, subject, text);
  replace(&self->notes, notes);
  g_clear_pointer(&self->function_texts, g_hash_table_unref);
  g_signal_emit(self, changed_signal, 0);
}

gboolean
ember_notebook_has_unsaved_notes(EmberNotebook *self)
{
  g_return_val_if_fail(EMBER_IS_NOTEBOOK(self), FALSE);

  return !ember_user_notes_equal(self->notes, self->saved);
}

void
ember_notebook_mark_saved(EmberNotebook *self, const GArray *notes)
{
  g_return_if_fail(EMBER_IS_NOTEBOOK(self));

  replace(&self->saved, ember_user_notes_copy(notes));
  g_signal_emit(self, changed_signal, 0);
}

static void
ember_notebook_finalize(GObject *object)
{
  EmberNotebook *self = EMBER_NOTEBOOK(object);

  g_clear_pointer(&self->profile, ember_profile_unref);
  g_clear_pointer(&self->function_texts, g_hash_table_unref);
  g_array_unref(self->notes);
  g_array_unref(self->saved);
  G_OBJECT_CLASS(ember_notebook_parent_class)->finalize(object);
}

static void
ember_notebook_class_init(EmberNotebookClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_notebook_finalize;
  changed_signal = g_signal_new("changed", EMBER_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_notebook_init(EmberNotebook *self)
{
  self->notes = ember_user_notes_new();
  self->saved = ember_user_notes_new();
}

EmberNotebook *
ember_notebook_new(void)
{
  return g_object_new(EMBER_TYPE_NOTEBOOK, NULL);
}
