#include "ember-reader.h"

#include "ember-json.h"

#include <glib/gi18n.h>

typedef struct {
  guint64 line; /* 0 if the place is an offset */
  guint64 offset;
} Place;

/* All the warnings that were made with one format string. */
typedef struct {
  const char *format;
  char *first_text;
  Place first_place;
  guint64 count;
  gboolean is_advice;
} Damage;

char *
ember_describe_path(const char *path)
{
  return g_str_equal(path, "-") ? g_strdup(_("standard input")) : g_filename_display_name(path);
}

const char *
ember_reader_intern(EmberReader *self, EmberStrings *pool, EmberText text)
{
  const gsize size = ember_strings_get_size(pool);
  const char *string = ember_strings_intern(pool, text);

  self->held += ember_strings_get_size(pool) - size;
  return string;
}

static Place
get_place(const EmberReader *self)
{
  if (self->line != 0)
    return (Place){ .line = self->line };
  if (self->json != NULL)
    return (Place){ .offset = ember_json_get_offset(self->json) };
  return (Place){ ember_stream_get_line_number(self->stream),
                  ember_stream_get_offset(self->stream) + self->offset };
}

static char *
describe_at(const EmberReader *self, Place place, const char *text)
{
  g_autofree char *name = ember_describe_path(self->path);
  g_autofree char *number =
      g_strdup_printf("%" G_GUINT64_FORMAT, place.line != 0 ? place.line : place.offset);

  /* Translators: a file name, a line number, and what is wrong there. */
  return place.line != 0 ? g_strdup_printf(_("%s, line %s: %s"), name, number, text)
                         /* Translators: a file name, an offset, and what is wrong there. */
                         : g_strdup_printf(_("%s, byte %s: %s"), name, number, text);
}

static void
damage_clear(gpointer data)
{
  g_free(((Damage *) data)->first_text);
}

/* Finds the record for @format, or adds one with a count of 0. */
static Damage *
find_damage(EmberReader *self, const char *format)
{
  const Damage fresh = { .format = format };

  if (self->damage == NULL) {
    self->damage = g_array_new(FALSE, FALSE, sizeof(Damage));
    g_array_set_clear_func(self->damage, damage_clear);
  }
  for (guint i = 0; i < self->damage->len; i++) {
    if (g_array_index(self->damage, Damage, i).format == format)
      return &g_array_index(self->damage, Damage, i);
  }
  g_array_append_val(self->damage, fresh);
  return &g_array_index(self->damage, Damage, self->damage->len - 1);
}

static char *
format_valid_text(const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf(format, arguments);

  return g_utf8_make_valid(text, -1);
}

/* Returns the record if this is the first of its kind, which then needs its text; else NULL. */
static Damage *
count_damage(EmberReader *self, gboolean is_advice, const char *format)
{
  Damage *damage = find_damage(self, format);

  if (damage->count++ > 0)
    return NULL;
  damage->first_place = get_place(self);
  damage->is_advice = is_advice;
  return damage;
}

G_GNUC_PRINTF(3, 0)
static void
add_warning(EmberReader *self, gboolean is_advice, const char *format, va_list arguments)
{
  Damage *damage = count_damage(self, is_advice, format);

  if (damage != NULL)
    damage->first_text = format_valid_text(format, arguments);
}

static void
add_json_flaw(const char *phrase, gboolean is_damage, gpointer reader)
{
  Damage *damage = count_damage(reader, !is_damage, phrase);

  if (damage != NULL)
    damage->first_text = g_utf8_make_valid(phrase, -1);
}

void
ember_reader_watch_json(EmberReader *self, EmberJson *json)
{
  ember_json_set_flaw_func(json, add_json_flaw, self);
}

void
ember_reader_warn(EmberReader *self, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  add_warning(self, FALSE, format, arguments);
  va_end(arguments);
}

void
ember_reader_advise(EmberReader *self, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  add_warning(self, TRUE, format, arguments);
  va_end(arguments);
}

gboolean
ember_reader_fail(EmberReader *self, GError **error, EmberError code, const char *format, ...)
{
  g_autofree char *cause = NULL;
  g_autofree char *message = NULL;
  va_list arguments;

  va_start(arguments, format);
  cause = format_valid_text(format, arguments);
  va_end(arguments);
  message = describe_at(self, get_place(self), cause);
  g_set_error_literal(error, EMBER_ERROR, (int) code, message);
  return FALSE;
}

void
ember_reader_take_damage(EmberReader *self, EmberReader *piece, guint64 n_lines)
{
  for (guint i = 0; piece->damage != NULL && i < piece->damage->len; i++) {
    Damage *theirs = &g_array_index(piece->damage, Damage, i);
    Damage *ours = find_damage(self, theirs->format);

    if (ours->count == 0) {
      ours->first_text = g_steal_pointer(&theirs->first_text);
      ours->first_place = theirs->first_place;
      ours->is_advice = theirs->is_advice;
      if (ours->first_place.line != 0)
        ours->first_place.line += n_lines;
    }
    ours->count += theirs->count;
  }
  g_clear_pointer(&piece->damage, g_array_unref);
}

static char *
describe_damage(const EmberReader *self, const Damage *damage)
{
  g_autofree char *first = describe_at(self, damage->first_place, damage->first_text);
  g_autofree char *count = NULL;

  if (damage->count == 1)
    return g_steal_pointer(&first);
  count = g_strdup_printf("%" G_GUINT64_FORMAT, damage->count);
  /* Translators: a warning about a file, and how often it applies; always more than once. */
  return g_strdup_printf(ngettext("%s (%s time in all)", "%s (%s times in all)", damage->count),
                         first, count);
}

void
ember_reader_report_warnings(const EmberReader *self)
{
  if (ember_stream_get_damage(self->stream) != NULL) {
    g_autofree char *name = ember_describe_path(self->path);
    g_autofree char *message =
        g_strdup_printf("%s: %s", name, ember_stream_get_damage(self->stream));

    ember_builder_add_damage(self->builder, message);
  }
  for (guint i = 0; self->damage != NULL && i < self->damage->len; i++) {
    const Damage *damage = &g_array_index(self->damage, Damage, i);
    g_autofree char *message = describe_damage(self, damage);

    if (damage->is_advice)
      ember_builder_add_warning(self->builder, message);
    else
      ember_builder_add_damage(self->builder, message);
  }
}

void
ember_reader_clear(EmberReader *self)
{
  g_clear_pointer(&self->damage, g_array_unref);
  g_clear_pointer(&self->json, ember_json_free);
}
