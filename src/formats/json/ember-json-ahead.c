#include "ember-json-ahead.h"

#include "ember-json-private.h"
#include "ember-words.h"

#define N_PIECES 32U
#define PIECE_BYTES (EMBER_JSON_BATCH_BYTES / N_PIECES)
/* More would only wait for the one thread that takes the values. */
#define MAX_HELPERS 3
#define MAX_BORDER_BYTES 96U

typedef struct {
  EmberJson *parser; /* made when it is first needed */
  EmberText text;
  guint64 offset;
  gboolean is_done;
  gboolean is_sound;
} Piece;

struct _EmberJsonAhead {
  GString *border; /* from a closing brace to the end of the next record's first key */
  GString *text;
  GThreadPool *helpers;
  guint n_taken;

  GMutex lock;
  GCond has_parsed;
  Piece pieces[N_PIECES];
  guint n_pieces;
  guint n_claimed;
  guint n_done;
};

/* With the lock held. */
static void
parse_next(EmberJsonAhead *self)
{
  Piece *piece = &self->pieces[self->n_claimed++];

  g_mutex_unlock(&self->lock);
  if (piece->parser == NULL)
    piece->parser = ember_json_new(NULL);
  piece->is_sound = ember_json_parse_elements(piece->parser, piece->text, piece->offset);
  g_mutex_lock(&self->lock);
  piece->is_done = TRUE;
  self->n_done++;
  g_cond_signal(&self->has_parsed);
}

static void
help(gpointer task, gpointer data)
{
  EmberJsonAhead *self = data;

  g_mutex_lock(&self->lock);
  while (self->n_claimed < self->n_pieces)
    parse_next(self);
  g_mutex_unlock(&self->lock);
}

EmberJsonAhead *
ember_json_ahead_new(void)
{
  EmberJsonAhead *self = g_new0(EmberJsonAhead, 1);

  self->border = g_string_new(NULL);
  self->text = g_string_new(NULL);
  g_mutex_init(&self->lock);
  g_cond_init(&self->has_parsed);
  self->helpers =
      g_thread_pool_new(help, self, MIN((int) ember_count_cores() - 1, MAX_HELPERS), FALSE, NULL);
  return self;
}

static void
drop_batch(EmberJsonAhead *self)
{
  g_mutex_lock(&self->lock);
  self->n_taken = self->n_pieces = self->n_claimed;
  while (self->n_done < self->n_claimed)
    g_cond_wait(&self->has_parsed, &self->lock);
  g_mutex_unlock(&self->lock);
}

void
ember_json_ahead_free(EmberJsonAhead *self)
{
  drop_batch(self);
  g_thread_pool_free(self->helpers, TRUE, TRUE);
  for (guint i = 0; i < N_PIECES; i++)
    g_clear_pointer(&self->pieces[i].parser, ember_json_free);
  g_string_free(self->border, TRUE);
  g_string_free(self->text, TRUE);
  g_cond_clear(&self->has_parsed);
  g_mutex_clear(&self->lock);
  g_free(self);
}

gboolean
ember_json_ahead_learn(EmberJsonAhead *self, EmberText text)
{
  const char *colon = memchr(text.data, ':', MIN(text.length, MAX_BORDER_BYTES));

  g_string_truncate(self->border, 0);
  if (colon == NULL || memchr(text.data, '{', colon - text.data) == NULL)
    return FALSE;
  g_string_append_len(self->border, text.data, colon - text.data);
  return TRUE;
}

gsize
ember_json_ahead_find_border(const EmberJsonAhead *self, EmberText text)
{
  const char *found = memmem(text.data, text.length, self->border->str, self->border->len);

  return found != NULL ? (gsize) (found + 1 - text.data) : 0;
}

gboolean
ember_json_ahead_start(EmberJsonAhead *self, EmberText text, guint64 offset)
{
  EmberText rest;

  g_string_truncate(self->text, 0);
  g_string_append_len(self->text, text.data, (gssize) MIN(text.length, EMBER_JSON_BATCH_BYTES));
  rest = (EmberText){ self->text->str, self->text->len };

  g_mutex_lock(&self->lock);
  self->n_pieces = self->n_claimed = self->n_done = self->n_taken = 0;
  while (self->n_pieces < N_PIECES && rest.length > PIECE_BYTES) {
    const gsize border = ember_json_ahead_find_border(self, ember_text_drop(rest, PIECE_BYTES));
    Piece *piece = &self->pieces[self->n_pieces];

    if (border == 0)
      break;
    *piece = (Piece){ piece->parser, { rest.data, PIECE_BYTES + border }, offset };
    rest = ember_text_drop(rest, piece->text.length);
    offset += piece->text.length;
    self->n_pieces++;
  }
  g_mutex_unlock(&self->lock);

  /* Where the system grants no thread, the one that takes the pieces parses them all. */
  for (int i = (int) g_thread_pool_unprocessed(self->helpers);
       i < g_thread_pool_get_max_threads(self->helpers); i++)
    g_thread_pool_push(self->helpers, self, NULL);
  return self->n_pieces > 0;
}

gboolean
ember_json_ahead_has_more(const EmberJsonAhead *self)
{
  return self->n_taken < self->n_pieces;
}

EmberJson *
ember_json_ahead_take(EmberJsonAhead *self)
{
  const Piece *piece = &self->pieces[self->n_taken++];

  g_mutex_lock(&self->lock);
  while (!piece->is_done) {
    if (self->n_claimed < self->n_pieces)
      parse_next(self);
    else
      g_cond_wait(&self->has_parsed, &self->lock);
  }
  g_mutex_unlock(&self->lock);
  if (piece->is_sound)
    return piece->parser;
  drop_batch(self);
  return NULL;
}
