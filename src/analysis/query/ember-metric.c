#include "ember-metric.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-accuracy.h"
#include "ember-decimal.h"
#include "ember-formula.h"

#define MAX_NESTING 64

static const EmberFormula builtin_formulas[] = {
  { "L1m", N_("First-level cache misses"), "I1mr + D1mr + D1mw" },
  { "L2m", N_("Second-level cache misses"), "I2mr + D2mr + D2mw" },
  { "LLm", N_("Last-level cache misses"), "ILmr + DLmr + DLmw" },
  { "Bm", N_("Mispredicted branches"), "Bim + Bcm" },
  { "CEst", N_("Estimated cycles"), "Ir + 10 Bm + 10 L1m + 20 Ge + 100 L2m + 100 LLm" },
};

/* Valgrind's and heaptrack's files give only the short names. */
static const EmberNote known_titles[] = {
  { "Ir", N_("Instructions executed") },
  { "Dr", N_("Data reads") },
  { "Dw", N_("Data writes") },
  { "I1mr", N_("First-level instruction misses") },
  { "D1mr", N_("First-level read misses") },
  { "D1mw", N_("First-level write misses") },
  { "ILmr", N_("Last-level instruction misses") },
  { "DLmr", N_("Last-level read misses") },
  { "DLmw", N_("Last-level write misses") },
  { "Bc", N_("Conditional branches") },
  { "Bcm", N_("Mispredicted conditional branches") },
  { "Bi", N_("Indirect branches") },
  { "Bim", N_("Mispredicted indirect branches") },
  { "Ge", N_("Global bus events") },
  { "peak", N_("Memory held when the heap was largest") },
  { "peak-blocks", N_("Blocks held when the heap was largest") },
  { "leaked", N_("Memory allocated and not freed") },
  { "leaked-blocks", N_("Blocks allocated and not freed") },
  { "temporary", N_("Allocations freed before the next one") },
};

typedef struct {
  char *name;
  char *title;
  char *formula;
  gboolean is_users; /* in any other formula, an event that was not recorded counts as 0 */
  gboolean is_open;  /* being resolved: meeting it again is a circle */
  gint64 *factors;   /* by event, once resolved */
} Derived;

/* Every derived event that a name may mean, the strongest claim first. */
typedef struct {
  const EmberProfile *profile;
  GPtrArray *derived;
  GHashTable *by_name;
} Scope;

static void
free_derived(gpointer data)
{
  Derived *derived = data;

  g_free(derived->name);
  g_free(derived->title);
  g_free(derived->formula);
  g_free(derived->factors);
  g_free(derived);
}

static void
scope_clear(Scope *scope)
{
  g_clear_pointer(&scope->by_name, g_hash_table_unref);
  g_clear_pointer(&scope->derived, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static void
scope_add(Scope *scope, const EmberFormula *formula, gboolean is_users)
{
  if (g_hash_table_contains(scope->by_name, formula->name) ||
      ember_profile_find_event(scope->profile, formula->name) != EMBER_NONE)
    return;

  Derived *derived = g_new(Derived, 1);

  *derived = (Derived){ g_strdup(formula->name), g_strdup(formula->title),
                        g_strdup(formula->formula), is_users };
  g_ptr_array_add(scope->derived, derived);
  g_hash_table_insert(scope->by_name, derived->name, derived);
}

static gboolean
scope_define(Scope *scope, const char *definition, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *formula = NULL;
  g_autofree char *title = NULL;

  if (!ember_formula_split_definition(definition, &name, &formula, &title, error))
    return FALSE;
  scope_add(scope, &(EmberFormula){ name, title, formula }, TRUE);
  return TRUE;
}

static Scope
scope_new(const EmberProfile *profile)
{
  return (Scope){ profile, g_ptr_array_new_with_free_func(free_derived),
                  g_hash_table_new(g_str_hash, g_str_equal) };
}

static void
scope_fill(Scope *scope, const char *const *definitions)
{
  const GArray *declared = scope->profile->formulas;

  for (gsize i = 0; definitions != NULL && definitions[i] != NULL; i++)
    scope_define(scope, definitions[i], NULL);
  for (guint i = 0; i < declared->len; i++)
    scope_add(scope, &g_array_index(declared, EmberFormula, i), FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS(builtin_formulas); i++) {
    const EmberFormula *builtin = &builtin_formulas[i];

    scope_add(scope, &(EmberFormula){ builtin->name, _(builtin->title), builtin->formula }, FALSE);
  }
}

static gboolean
add_product(gint64 *sum, gint64 a, gint64 b, GError **error)
{
  gint64 product;

  if (!__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
      *sum != G_MININT64)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("A factor is too large"));
  return FALSE;
}

static gboolean resolve(Scope *scope, Derived *derived, guint nesting, GError **error);

static gboolean
add_term(Scope *scope, const Derived *owner, const EmberFormulaTerm *term, gint64 *factors,
         guint nesting, GError **error)
{
  const guint32 recorded = ember_profile_find_event(scope->profile, term->name);
  Derived *inner = g_hash_table_lookup(scope->by_name, term->name);

  if (recorded != EMBER_NONE)
    return add_product(&factors[recorded], term->factor, 1, error);
  if (inner == NULL) {
    if (owner->is_users)
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("This profile has no event “%s”"),
                  term->name);
    return !owner->is_users;
  }
  if (!resolve(scope, inner, nesting + 1, error))
    return FALSE;
  for (guint32 event = 0; event < scope->profile->n_events; event++) {
    if (!add_product(&factors[event], term->factor, inner->factors[event], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
resolve(Scope *scope, Derived *derived, guint nesting, GError **error)
{
  if (derived->factors != NULL)
    return TRUE;
  if (derived->is_open) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” is circular: it is defined through itself"), derived->name);
    return FALSE;
  }
  if (nesting > MAX_NESTING) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("Derived events are nested more than %d deep, which is the limit"), MAX_NESTING);
    return FALSE;
  }

  g_autoptr(GArray) terms = ember_formula_parse(derived->formula, error);
  g_autofree gint64 *factors = g_new0(gint64, scope->profile->n_events);
  gboolean is_sound = terms != NULL;

  derived->is_open = TRUE;
  for (guint i = 0; is_sound && i < terms->len; i++)
    is_sound = add_term(scope, derived, &g_array_index(terms, EmberFormulaTerm, i), factors,
                        nesting, error);
  derived->is_open = FALSE;
  if (is_sound)
    derived->factors = g_steal_pointer(&factors);
  return is_sound;
}

static EmberMetric *
metric_new(const EmberEvent *event, guint n_terms)
{
  EmberMetric *self = g_atomic_rc_box_new0(EmberMetric);

  self->event = *event;
  self->event.name = g_strdup(event->name);
  self->event.title = g_strdup(event->title);
  self->event.unit = g_strdup(event->unit);
  self->terms = g_new0(EmberTerm, n_terms);
  return self;
}

static EmberMetric *
new_recorded(const EmberProfile *profile, guint32 id)
{
  EmberEvent event = profile->events[id];

  for (gsize i = 0; event.title[0] == '\0' && i < G_N_ELEMENTS(known_titles); i++) {
    if (g_str_equal(known_titles[i].name, event.name))
      event.title = _(known_titles[i].value);
  }

  EmberMetric *self = metric_new(&event, 1);

  self->terms[self->n_terms++] = (EmberTerm){ id, 1 };
  return self;
}

/* A sum of events keeps their unit only if they all agree. Its unit is NULL if it has no terms. */
static EmberEvent
describe_sum(const EmberProfile *profile, const Derived *derived)
{
  EmberEvent sum = { .name = derived->name, .title = derived->title };

  for (guint32 id = 0; id < profile->n_events; id++) {
    const EmberEvent *event = &profile->events[id];

    if (derived->factors[id] == 0)
      continue;

    const gboolean agrees =
        sum.unit == NULL || (sum.unit == event->unit && sum.tick_ns == event->tick_ns);

    sum.unit = agrees ? event->unit : EMBER_UNIT_COUNT;
    sum.tick_ns = agrees ? event->tick_ns : 0;
    sum.scale = MAX(sum.scale, event->scale);
    /* Only a recorded event has rows that could be blocks. */
    sum.kind = MAX(sum.kind, event->kind != EMBER_EVENT_BLOCKS ? event->kind : EMBER_EVENT_SUM);
  }
  for (guint32 id = 0; id < profile->n_events; id++) {
    const EmberEvent *event = &profile->events[id];

    if (derived->factors[id] != 0)
      ember_event_join_accuracy(&sum, event,
                                fabs((double) derived->factors[id]) *
                                    (double) ember_power_of_ten(sum.scale - event->scale));
  }
  return sum;
}

static EmberMetric *
new_derived(Scope *scope, Derived *derived, GError **error)
{
  const EmberProfile *profile = scope->profile;

  if (!resolve(scope, derived, 0, error))
    return NULL;

  const EmberEvent sum = describe_sum(profile, derived);

  if (sum.unit == NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("This profile has none of the events that make up “%s”: %s"), derived->name,
                derived->formula);
    return NULL;
  }

  g_autoptr(EmberMetric) self = metric_new(&sum, profile->n_events);

  self->formula = g_strdup(derived->formula);
  for (guint32 id = 0; id < profile->n_events; id++) {
    EmberTerm term = { id, 0 };

    if (derived->factors[id] == 0)
      continue;
    if (!add_product(&term.factor, derived->factors[id],
                     ember_power_of_ten(sum.scale - profile->events[id].scale), error))
      return NULL;
    self->terms[self->n_terms++] = term;
  }
  return g_steal_pointer(&self);
}

GPtrArray *
ember_metric_list(const EmberProfile *profile, const char *const *definitions)
{
  GPtrArray *metrics = g_ptr_array_new_with_free_func((GDestroyNotify) ember_metric_unref);
  g_auto(Scope) scope = scope_new(profile);

  scope_fill(&scope, definitions);
  for (guint32 event = 0; event < profile->n_events; event++)
    g_ptr_array_add(metrics, new_recorded(profile, event));
  for (guint i = 0; i < scope.derived->len; i++) {
    EmberMetric *metric = new_derived(&scope, scope.derived->pdata[i], NULL);

    if (metric != NULL)
      g_ptr_array_add(metrics, metric);
  }
  return metrics;
}

static void
fail_unknown(const EmberProfile *profile, const char *name, const char *const *definitions,
             GError **error)
{
  g_autoptr(GPtrArray) metrics = ember_metric_list(profile, definitions);
  g_autoptr(GString) names = g_string_new(NULL);

  for (guint i = 0; i < metrics->len; i++) {
    const EmberMetric *metric = metrics->pdata[i];

    g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", metric->event.name);
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("This profile has no event “%s”. It has: %s"), name,
              g_strdelimit(names->str, "\n", ' '));
}

EmberMetric *
ember_metric_new(const EmberProfile *profile, const char *name, const char *const *definitions,
                 GError **error)
{
  const guint32 recorded =
      name != NULL ? ember_profile_find_event(profile, name) : profile->default_event;

  if (recorded != EMBER_NONE)
    return new_recorded(profile, recorded);

  g_auto(Scope) scope = scope_new(profile);

  scope_fill(&scope, definitions);

  Derived *derived = g_hash_table_lookup(scope.by_name, name);

  if (derived != NULL)
    return new_derived(&scope, derived, error);
  fail_unknown(profile, name, definitions, error);
  return NULL;
}

char *
ember_metric_check_definition(const EmberProfile *profile, const char *definition,
                              const char *const *others, GError **error)
{
  g_auto(Scope) scope = scope_new(profile);

  if (!scope_define(&scope, definition, error))
    return NULL;
  if (scope.derived->len == 0) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("A recorded event already has this name"));
    return NULL;
  }
  scope_fill(&scope, others);

  g_autoptr(EmberMetric) metric = new_derived(&scope, scope.derived->pdata[0], error);

  return metric != NULL ? g_strdup(metric->event.name) : NULL;
}

static void
clear_metric(gpointer data)
{
  EmberMetric *self = data;

  g_free((char *) self->event.name);
  g_free((char *) self->event.title);
  g_free((char *) self->event.unit);
  g_free(self->formula);
  g_free(self->terms);
}

EmberMetric *
ember_metric_ref(const EmberMetric *self)
{
  return g_atomic_rc_box_acquire((EmberMetric *) self);
}

void
ember_metric_unref(EmberMetric *self)
{
  g_atomic_rc_box_release_full(self, clear_metric);
}

gint64
ember_metric_evaluate(const EmberMetric *self, const gint64 *costs, guint32 n_costs)
{
  __int128 sum = 0;

  for (guint i = 0; i < self->n_terms; i++) {
    if (self->terms[i].event < n_costs)
      sum += (__int128) costs[self->terms[i].event] * self->terms[i].factor;
    sum = CLAMP(sum, -G_MAXINT64, G_MAXINT64);
  }
  return (gint64) sum;
}
