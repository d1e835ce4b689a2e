#include "ember-span-builder.h"

#include <glib/gi18n.h>

/* Producers round start and duration apart, so a child may seem to outlast its parent. */
#define ROUNDING_NS 1000
/* How far an end looks for the span of its name, which keeps a crowded instant linear. */
#define MATCH_WINDOW 64U

typedef struct {
  gint64 start;
  gint64 end;
  const char *details;
  guint32 location;
  guint32 order;
  guint32 first_cost; /* in the builder's costs */
  guint16 n_costs;
  guint16 is_end;
} Span;

G_STATIC_ASSERT(sizeof(Span) <= EMBER_SPAN_BYTES);

typedef struct {
  Span *items;
  guint32 length;
  guint32 capacity;
} Spans;

typedef struct {
  Spans whole;
  Spans halves;
} Track;

struct _EmberSpanBuilder {
  EmberBuilder *builder;
  guint32 time_event;
  GArray *tracks; /* Track, by part */
  GArray *costs;  /* gint64 */
  guint32 n_added;
  guint n_overlapping;
  guint n_left_open;
  guint n_stray_ends;
  gboolean ends_early;
};

static void
append(Spans *spans, Span span)
{
  EMBER_RESERVE(spans->items, spans->length, spans->capacity);
  spans->items[spans->length++] = span;
}

static void
clear_spans(Spans *spans)
{
  g_free(spans->items);
  *spans = (Spans){ 0 };
}

static void
clear_track(gpointer data)
{
  Track *track = data;

  clear_spans(&track->whole);
  clear_spans(&track->halves);
}

EmberSpanBuilder *
ember_span_builder_new(EmberBuilder *builder, guint32 time_event)
{
  EmberSpanBuilder *self = g_new0(EmberSpanBuilder, 1);

  ember_builder_expect_spans(builder);
  self->builder = builder;
  self->time_event = time_event;
  self->tracks = g_array_new(FALSE, TRUE, sizeof(Track));
  g_array_set_clear_func(self->tracks, clear_track);
  self->costs = g_array_new(FALSE, TRUE, sizeof(gint64));
  ember_builder_get_profile(builder)->events[time_event].elapses = TRUE;
  return self;
}

void
ember_span_builder_free(EmberSpanBuilder *self)
{
  g_array_unref(self->tracks);
  g_array_unref(self->costs);
  g_free(self);
}

static void
fail_on_overflow(EmberSpanBuilder *self)
{
  ember_builder_fail(self->builder, EMBER_ERROR_OVERFLOW,
                     _("a span's time or cost does not fit in 64 bits"));
}

static Track *
get_track(EmberSpanBuilder *self, guint32 part)
{
  if (part >= self->tracks->len)
    g_array_set_size(self->tracks, part + 1);
  return &g_array_index(self->tracks, Track, part);
}

static Span
store(EmberSpanBuilder *self, const EmberSpan *span)
{
  Span stored = {
    .start = span->start,
    .end = span->start,
    .location = span->location,
    .order = self->n_added++,
    .first_cost = self->costs->len,
    .n_costs = span->n_costs,
  };

  if (span->n_costs > 0)
    g_array_append_vals(self->costs, span->costs, span->n_costs);
  if (span->details.length > 0 && ember_builder_keeps(self->builder, EMBER_KEEP_TIMES))
    stored.details = ember_builder_intern(self->builder, span->details);
  return stored;
}

void
ember_span_builder_add(EmberSpanBuilder *self, const EmberSpan *span)
{
  Span stored = store(self, span);

  if (__builtin_add_overflow(span->start, span->duration, &stored.end))
    fail_on_overflow(self);
  else
    append(&get_track(self, span->part)->whole, stored);
}

void
ember_span_builder_begin(EmberSpanBuilder *self, const EmberSpan *span)
{
  append(&get_track(self, span->part)->halves, store(self, span));
}

void
ember_span_builder_end(EmberSpanBuilder *self, const EmberSpan *span)
{
  Span stored = store(self, span);

  stored.is_end = TRUE;
  append(&get_track(self, span->part)->halves, stored);
}

static void
scale_spans(EmberSpanBuilder *self, Spans *spans, gint64 numerator, gint64 denominator)
{
  for (guint32 i = 0; i < spans->length; i++) {
    Span *span = &spans->items[i];

    if (__builtin_mul_overflow(span->start / denominator, numerator, &span->start) ||
        __builtin_mul_overflow(span->end / denominator, numerator, &span->end)) {
      fail_on_overflow(self);
      spans->length = 0;
    }
  }
}

void
ember_span_builder_scale_times(EmberSpanBuilder *self, gint64 numerator, gint64 denominator)
{
  for (guint32 part = 0; part < self->tracks->len; part++) {
    scale_spans(self, &get_track(self, part)->whole, numerator, denominator);
    scale_spans(self, &get_track(self, part)->halves, numerator, denominator);
  }
}

void
ember_span_builder_note_early_end(EmberSpanBuilder *self)
{
  self->ends_early = TRUE;
}

static int
compare_spans(gconstpointer first, gconstpointer second)
{
  const Span *a = first;
  const Span *b = second;

  if (a->start != b->start)
    return EMBER_COMPARE(a->start, b->start);
  if (a->end != b->end)
    return EMBER_COMPARE(b->end, a->end);
  return EMBER_COMPARE(a->order, b->order);
}

static void
sort_spans(Spans *spans)
{
  if (spans->length > 1)
    qsort(spans->items, spans->length, sizeof(Span), compare_spans);
}

/* Pairing beginnings with ends. */

typedef struct {
  EmberSpanBuilder *owner;
  Spans *whole;
  Spans open;  /* begun at earlier instants */
  Spans fresh; /* begun at this instant */
  Spans ends;  /* of this instant, not yet paired */
} Pairing;

static void
join_costs(EmberSpanBuilder *self, Span *span, const Span *end)
{
  const guint32 first = self->costs->len;
  const guint16 n_costs = MAX(span->n_costs, end->n_costs);

  g_array_set_size(self->costs, first + n_costs);

  gint64 *costs = &g_array_index(self->costs, gint64, 0);

  for (guint32 i = 0; i < n_costs; i++) {
    if (__builtin_add_overflow(i < span->n_costs ? costs[span->first_cost + i] : 0,
                               i < end->n_costs ? costs[end->first_cost + i] : 0,
                               &costs[first + i]))
      fail_on_overflow(self);
  }
  span->first_cost = first;
  span->n_costs = n_costs;
}

/* An end often repeats the arguments of its beginning. */
static const char *
join_details(EmberSpanBuilder *self, const char *first, const char *second)
{
  g_auto(GStrv) known = g_strsplit(first, "\n", -1);
  g_auto(GStrv) lines = g_strsplit(second, "\n", -1);
  g_autoptr(GString) joined = g_string_new(first);

  for (char **line = lines; *line != NULL; line++) {
    if (!g_strv_contains((const char *const *) known, *line))
      g_string_append_printf(joined, "\n%s", *line);
  }
  return ember_builder_intern(self->builder, ember_text(joined->str));
}

static void
close_span(Pairing *pairing, Spans *stack, guint32 index, const Span *end)
{
  Span span = stack->items[index];

  stack->length--;
  memmove(&stack->items[index], &stack->items[index + 1], (stack->length - index) * sizeof span);
  span.end = end->start;
  if (end->n_costs > 0)
    join_costs(pairing->owner, &span, end);
  if (span.details == NULL)
    span.details = end->details;
  else if (end->details != NULL && end->details != span.details)
    span.details = join_details(pairing->owner, span.details, end->details);
  append(pairing->whole, span);
}

/* Finds @location among the innermost spans, which began together and so have no known order. */
static guint32
find_innermost(const Spans *stack, guint32 location)
{
  for (guint32 i = stack->length; i > 0 && stack->length - i < MATCH_WINDOW; i--) {
    if (stack->items[i - 1].start != stack->items[stack->length - 1].start)
      break;
    if (stack->items[i - 1].location == location)
      return i - 1;
  }
  return EMBER_NONE;
}

/* Moves an end that names the innermost open span, if there is one, to place @first. */
static void
prefer_matching_end(Pairing *pairing, guint32 first)
{
  Span *ends = pairing->ends.items;

  if (pairing->open.length == 0)
    return;
  for (guint32 i = first; i < MIN(pairing->ends.length, first + MATCH_WINDOW); i++) {
    if (ends[i].location == pairing->open.items[pairing->open.length - 1].location) {
      const Span match = ends[i];

      ends[i] = ends[first];
      ends[first] = match;
      return;
    }
  }
}

/* At one instant spans close before others open, unless they have no length. */
static void
finish_instant(Pairing *pairing)
{
  for (guint32 i = 0; i < pairing->ends.length; i++) {
    prefer_matching_end(pairing, i);

    const Span *end = &pairing->ends.items[i];
    const guint32 open = find_innermost(&pairing->open, end->location);
    const guint32 fresh = find_innermost(&pairing->fresh, end->location);

    if (open != EMBER_NONE)
      close_span(pairing, &pairing->open, open, end);
    else if (fresh != EMBER_NONE)
      close_span(pairing, &pairing->fresh, fresh, end);
    else if (pairing->open.length > 0)
      close_span(pairing, &pairing->open, pairing->open.length - 1, end);
    else
      pairing->owner->n_stray_ends++;
  }
  for (guint32 i = 0; i < pairing->fresh.length; i++)
    append(&pairing->open, pairing->fresh.items[i]);
  pairing->ends.length = pairing->fresh.length = 0;
}

static void
pair_halves(EmberSpanBuilder *self, Track *track)
{
  Pairing pairing = { .owner = self, .whole = &track->whole };
  Spans *fresh = &pairing.fresh;
  Span last = { .start = G_MININT64 };

  sort_spans(&track->halves);
  for (guint32 i = 0; i < track->halves.length; i++) {
    const Span *half = &track->halves.items[i];

    if (half->start != last.start)
      finish_instant(&pairing);
    last.start = half->start;
    if (!half->is_end)
      append(fresh, *half);
    else if (fresh->length > 0 && (half->location == EMBER_NONE ||
                                   half->location == fresh->items[fresh->length - 1].location))
      close_span(&pairing, fresh, fresh->length - 1, half);
    else
      append(&pairing.ends, *half);
  }
  finish_instant(&pairing);

  self->n_left_open += pairing.open.length;
  for (guint32 i = 0; pairing.open.length > 0 && i < track->whole.length; i++)
    last.start = MAX(last.start, track->whole.items[i].end);
  while (pairing.open.length > 0)
    close_span(&pairing, &pairing.open, pairing.open.length - 1, &last);

  clear_spans(&pairing.open);
  clear_spans(&pairing.fresh);
  clear_spans(&pairing.ends);
}

/* Nesting. */

typedef struct {
  const Span *span;
  guint32 node;
  gboolean counted; /* its first stretch has been added */
  gint64 duration;  /* before it was clipped */
  gint64 resumed;   /* where its next stretch of self time starts */
} Frame;

typedef struct {
  EmberSpanBuilder *owner;
  guint32 part;
  gint64 *costs; /* a sample's, by event */
  Frame *frames;
  guint32 depth;
  guint32 capacity;
} Nesting;

static void
add_stretch(Nesting *nesting, Frame *frame, gint64 end)
{
  EmberSpanBuilder *self = nesting->owner;
  const Span *span = frame->span;
  const guint32 n_stored = frame->counted ? 0 : span->n_costs;
  const EmberSample sample = {
    .part = nesting->part,
    .node = frame->node,
    .costs = nesting->costs,
    .n_costs = MAX(n_stored, self->time_event + 1),
    .calls = !frame->counted,
    .timed = TRUE,
    .start = frame->resumed,
    .end = end,
    .details = ember_text(frame->counted ? NULL : span->details),
    .duration = frame->counted ? 0 : frame->duration,
  };

  if (frame->counted && end == frame->resumed)
    return;
  frame->counted = TRUE;
  for (guint32 i = 0; i < sample.n_costs; i++)
    nesting->costs[i] = i < n_stored ? g_array_index(self->costs, gint64, span->first_cost + i) : 0;
  if (__builtin_sub_overflow(end, sample.start, &nesting->costs[self->time_event]))
    fail_on_overflow(self);
  else
    ember_builder_add_sample(self->builder, &sample);
}

/* Ends the innermost span, whose parent goes on from @time. */
static void
close_innermost(Nesting *nesting, gint64 time)
{
  add_stretch(nesting, &nesting->frames[--nesting->depth], time);
  if (nesting->depth > 0)
    nesting->frames[nesting->depth - 1].resumed = time;
}

static const Span *
get_innermost(const Nesting *nesting)
{
  return nesting->frames[nesting->depth - 1].span;
}

static void
close_until(Nesting *nesting, gint64 time)
{
  while (nesting->depth > 0 && get_innermost(nesting)->end <= time)
    close_innermost(nesting, get_innermost(nesting)->end);
}

/* Whether @span, which starts inside @outer, also ends there but for rounding. */
static gboolean
fits_in(const Span *span, const Span *outer)
{
  const guint64 inside = (guint64) outer->end - (guint64) span->start;

  return span->end <= outer->end ||
         (guint64) span->end - (guint64) outer->end <= MIN(inside, ROUNDING_NS);
}

static void
open_span(Nesting *nesting, Span *span)
{
  guint32 parent_node = EMBER_ROOT;
  gint64 duration;

  if (__builtin_sub_overflow(span->end, span->start, &duration))
    fail_on_overflow(nesting->owner);
  close_until(nesting, span->start);
  if (nesting->depth > 0 && !fits_in(span, nesting->frames[0].span)) {
    nesting->owner->n_overlapping++;
    close_until(nesting, G_MAXINT64);
  }
  /* It outlasts the spans that it crosses, so all the rest of their time is its own. */
  while (nesting->depth > 0 && !fits_in(span, get_innermost(nesting)))
    close_innermost(nesting, span->start);

  if (nesting->depth > 0) {
    Frame *parent = &nesting->frames[nesting->depth - 1];

    span->end = MIN(span->end, parent->span->end);
    add_stretch(nesting, parent, span->start);
    parent_node = parent->node;
  }
  EMBER_RESERVE(nesting->frames, nesting->depth, nesting->capacity);
  nesting->frames[nesting->depth++] = (Frame){
    .span = span,
    .node = ember_builder_add_node(nesting->owner->builder, parent_node, span->location),
    .duration = duration,
    .resumed = span->start,
  };
}

static void
report(EmberSpanBuilder *self, void (*add)(EmberBuilder *builder, const char *message),
       const char *name, guint count, const char *format)
{
  if (count > 0) {
    g_autofree char *message = g_strdup_printf(format, name, count);

    add(self->builder, message);
  }
}

void
ember_span_builder_finish(EmberSpanBuilder *self, const char *name)
{
  Nesting nesting = {
    .owner = self,
    .costs = g_new(gint64, ember_builder_get_profile(self->builder)->n_events),
  };

  for (; nesting.part < self->tracks->len; nesting.part++) {
    Track *track = get_track(self, nesting.part);

    pair_halves(self, track);
    sort_spans(&track->whole);
    if (track->whole.length > 0)
      ember_builder_get_profile(self->builder)->features |= EMBER_HAS_SPANS;
    for (guint32 i = 0; i < track->whole.length; i++)
      open_span(&nesting, &track->whole.items[i]);
    close_until(&nesting, G_MAXINT64);
    clear_track(track);
  }
  g_free(nesting.costs);
  g_free(nesting.frames);

  report(self, ember_builder_add_warning, name, self->n_overlapping,
         ngettext("%s: %u span overlaps an outermost one without lying inside it, so both "
                  "count in full",
                  "%s: %u spans overlap outermost ones without lying inside them, so all "
                  "count in full",
                  self->n_overlapping));
  report(self, self->ends_early ? ember_builder_add_damage : ember_builder_add_warning, name,
         self->n_left_open,
         ngettext("%s: %u span was left open, and ends with its thread",
                  "%s: %u spans were left open, and end with their threads", self->n_left_open));
  report(self, ember_builder_add_warning, name, self->n_stray_ends,
         ngettext("%s: skipped %u end of a span that never began",
                  "%s: skipped %u ends of spans that never began", self->n_stray_ends));
}
