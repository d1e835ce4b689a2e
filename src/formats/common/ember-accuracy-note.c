#include "ember-accuracy-note.h"

#include "ember-decimal.h"
#include "ember-words.h"

#include <math.h>

#define PREFIX "Accuracy of column "
#define SAMPLED "sampled, period "

/* No export has the lifetimes of blocks, so those are a plain sum there. */
static const char *const kind_suffixes[] = {
  [EMBER_EVENT_SUM] = "",        [EMBER_EVENT_BLOCKS] = "",     [EMBER_EVENT_LEAKED] = "; leaked",
  [EMBER_EVENT_HELD] = "; held", [EMBER_EVENT_PEAK] = "; peak",
};

static EmberEventKind
take_kind(EmberText *text)
{
  for (EmberEventKind kind = EMBER_EVENT_LEAKED; kind < G_N_ELEMENTS(kind_suffixes); kind++) {
    if (ember_text_strip_suffix(text, kind_suffixes[kind]))
      return kind;
  }
  return EMBER_EVENT_SUM;
}

char *
ember_accuracy_note_format(guint column, const EmberEvent *event)
{
  char period[G_ASCII_DTOSTR_BUF_SIZE];

  if (event->accuracy != EMBER_ACCURACY_SAMPLED)
    return g_strdup_printf(PREFIX "%u: %s%s", column + 1,
                           event->accuracy == EMBER_ACCURACY_EXACT ? "exact" : "measured",
                           kind_suffixes[event->kind]);
  g_ascii_formatd(period, sizeof period, "%.9g",
                  event->period / (double) ember_power_of_ten(event->scale));
  return g_strdup_printf(PREFIX "%u: " SAMPLED "%s%s", column + 1, period,
                         kind_suffixes[event->kind]);
}

gboolean
ember_accuracy_note_parse(EmberText text, EmberAccuracyNote *note)
{
  gint64 column = 0;

  if (!ember_text_has_prefix(text, PREFIX))
    return FALSE;
  text = ember_text_drop(text, strlen(PREFIX));
  if (!ember_decimal_parse(ember_text_take_until(&text, ':'), 0, &column) || column < 1 ||
      column > G_MAXINT)
    return FALSE;
  text = ember_text_trim(text);

  const EmberEventKind kind = take_kind(&text);

  *note = (EmberAccuracyNote){ (guint) column - 1, ember_text_is(text, "exact")
                                                       ? EMBER_ACCURACY_EXACT
                                                       : EMBER_ACCURACY_MEASURED };
  note->kind = kind;
  if (ember_text_has_prefix(text, SAMPLED)) {
    g_autofree char *number = g_strndup(text.data + strlen(SAMPLED), text.length - strlen(SAMPLED));
    const double period = g_ascii_strtod(number, NULL);

    if (isnormal(period) && period > 0 && period < 0x1p63) {
      note->accuracy = EMBER_ACCURACY_SAMPLED;
      note->period = period;
    }
  }
  return TRUE;
}

void
ember_accuracy_note_apply(const EmberAccuracyNote *self, EmberEvent *event)
{
  event->accuracy = self->accuracy;
  event->period = self->period;
  event->n_samples = 0;
  event->kind = MAX(event->kind, self->kind);
}
