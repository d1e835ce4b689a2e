#include "ember-user-notes.h"

#include "ember-cost-text.h"

#include <glib/gi18n.h>

static void
clear_note(gpointer data)
{
  EmberUserNote *self = data;

  g_free(self->text);
  g_free(self->function);
  g_free(self->file);
  g_free(self->object);
}

GArray *
ember_user_notes_new(void)
{
  GArray *notes = g_array_new(FALSE, FALSE, sizeof(EmberUserNote));

  g_array_set_clear_func(notes, clear_note);
  return notes;
}

static void
append_copy(GArray *notes, EmberUserNote note)
{
  note.text = g_strdup(note.text);
  note.function = g_strdup(note.function);
  note.file = g_strdup(note.file);
  note.object = g_strdup(note.object);
  g_array_append_val(notes, note);
}

GArray *
ember_user_notes_copy(const GArray *notes)
{
  GArray *copy = ember_user_notes_new();

  for (guint i = 0; i < notes->len; i++)
    append_copy(copy, *ember_user_notes_get(notes, i));
  return copy;
}

static gboolean
have_same_subject(gconstpointer left, gconstpointer right)
{
  const EmberUserNote *a = left;
  const EmberUserNote *b = right;

  return g_strcmp0(a->function, b->function) == 0 && g_strcmp0(a->file, b->file) == 0 &&
         g_strcmp0(a->object, b->object) == 0 && a->line == b->line && a->column == b->column &&
         ember_time_range_equal(a->range, b->range);
}

gboolean
ember_user_notes_equal(const GArray *a, const GArray *b)
{
  for (guint i = 0; i < MIN(a->len, b->len); i++) {
    if (!have_same_subject(ember_user_notes_get(a, i), ember_user_notes_get(b, i)) ||
        !g_str_equal(ember_user_notes_get(a, i)->text, ember_user_notes_get(b, i)->text))
      return FALSE;
  }
  return a->len == b->len;
}

/* A note without a text, which borrows the strings of @function. */
static EmberUserNote
on_function(const EmberFunctionInfo *function)
{
  const gboolean by_position = (function->flags & EMBER_FUNCTION_BY_POSITION) != 0;

  return (EmberUserNote){
    .function = (char *) function->name,
    .file = (char *) function->file,
    .object = (char *) function->object,
    .line = by_position ? function->line : 0,
    .column = by_position ? function->column : 0,
    .range = EMBER_WHOLE_TIME,
  };
}

static guint
find(const GArray *notes, EmberUserNote subject)
{
  for (guint i = 0; i < notes->len; i++) {
    if (have_same_subject(ember_user_notes_get(notes, i), &subject))
      return i;
  }
  return EMBER_NONE;
}

guint
ember_user_notes_find_function(const GArray *notes, const EmberFunctionInfo *function)
{
  return find(notes, on_function(function));
}

guint
ember_user_notes_find_range(const GArray *notes, EmberTimeRange range)
{
  return find(notes, (EmberUserNote){ .range = range });
}

static gboolean
is_blank(const char *text)
{
  return text == NULL || text[strspn(text, " \t\r\n")] == '\0';
}

static void
set(GArray *notes, EmberUserNote subject, const char *text)
{
  const guint index = find(notes, subject);
  g_autofree char *valid = is_blank(text) ? NULL : g_utf8_make_valid(text, -1);

  subject.text = valid;
  if (index == EMBER_NONE && valid != NULL) {
    append_copy(notes, subject);
  } else if (valid != NULL) {
    g_free(g_array_index(notes, EmberUserNote, index).text);
    g_array_index(notes, EmberUserNote, index).text = g_steal_pointer(&valid);
  } else if (index != EMBER_NONE) {
    g_array_remove_index(notes, index);
  }
}

void
ember_user_notes_set_function(GArray *notes, const EmberFunctionInfo *function, const char *text)
{
  set(notes, on_function(function), text);
}

void
ember_user_notes_set_range(GArray *notes, EmberTimeRange range, const char *text)
{
  set(notes, (EmberUserNote){ .range = range }, text);
}

guint32
ember_user_note_find_function(const EmberUserNote *self, const EmberProfile *profile)
{
  for (guint32 id = 0; self->function != NULL && id < profile->n_functions; id++) {
    const EmberUserNote subject = on_function(&profile->functions[id]);

    if (have_same_subject(self, &subject))
      return id;
  }
  return EMBER_NONE;
}

char *
ember_user_note_describe(const EmberUserNote *self)
{
  char from[EMBER_COST_TEXT_SIZE];
  char to[EMBER_COST_TEXT_SIZE];

  if (self->function != NULL)
    return g_strdup(self->function);
  ember_duration_text(from, MAX(self->range.from, 0), EMBER_COST_EXACT);
  if (self->range.to == G_MAXINT64)
    /* Translators: %s is a time, such as “1.5 s”. */
    return g_strdup_printf(_("From %s"), from);
  return g_strdup_printf("%s – %s", from,
                         ember_duration_text(to, self->range.to, EMBER_COST_EXACT));
}

GVariant *
ember_user_notes_to_variant(const GArray *notes)
{
  GVariantBuilder all;

  g_variant_builder_init(&all, G_VARIANT_TYPE(EMBER_USER_NOTES_TYPE));
  for (guint i = 0; i < notes->len; i++) {
    const EmberUserNote *note = ember_user_notes_get(notes, i);

    g_variant_builder_add(&all, "(sm(sssuu)xx)", note->text, note->function != NULL, note->function,
                          note->file, note->object, note->line, note->column, note->range.from,
                          note->range.to);
  }
  return g_variant_builder_end(&all);
}

void
ember_user_notes_add_variant(GArray *notes, GVariant *variant)
{
  EmberUserNote note;
  GVariantIter iter;
  gboolean is_on_function;

  g_variant_iter_init(&iter, variant);
  while (g_variant_iter_next(&iter, "(&sm(&s&s&suu)xx)", &note.text, &is_on_function,
                             &note.function, &note.file, &note.object, &note.line, &note.column,
                             &note.range.from, &note.range.to)) {
    if (is_on_function)
      note.range = EMBER_WHOLE_TIME;
    if (is_blank(note.text) || note.range.from > note.range.to)
      continue;

    const guint index = find(notes, note);
    const char *known = index != EMBER_NONE ? ember_user_notes_get(notes, index)->text : note.text;
    g_autofree char *text = g_str_equal(known, note.text)
                                ? g_strdup(known)
                                : g_strconcat(known, "\n\n", note.text, NULL);

    set(notes, note, text);
  }
}
