#include "ember-filter.h"

#include <glib/gi18n.h>

#include "ember-cost-text.h"
#include "ember-enum.h"
#include "ember-pattern.h"

struct _EmberFilter {
  EmberFilterKind kind;
  EmberField field;
  char *label;
  double percent;
  /* At most one of these says what matches. */
  GRegex *pattern;
  char *exact;
  gboolean (*matches)(const EmberFunctionInfo *function);
};

G_DEFINE_ENUM_TYPE(EmberFilterKind, ember_filter_kind,
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_FOCUS, "focus"),
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_HIDE, "hide"),
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_FOLD, "fold"),
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_DROP, "drop"),
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_COLLAPSE_RECURSION, "collapse-recursion"),
                   G_DEFINE_ENUM_VALUE(EMBER_FILTER_PRUNE, "prune"))

static const char *const field_prefixes[] = {
  [EMBER_FIELD_NAME] = "",
  [EMBER_FIELD_FILE] = "file:",
  [EMBER_FIELD_OBJECT] = "object:",
};

static EmberFilter *
filter_new(EmberFilterKind kind, char *label)
{
  EmberFilter *self = g_atomic_rc_box_new0(EmberFilter);

  self->kind = kind;
  self->label = label;
  return self;
}

static EmberFilter *
new_prune(const char *argument, GError **error)
{
  double percent;

  if (!ember_percent_parse(argument, &percent) || percent > 100) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” is not a percentage from 0 to 100, such as 0.5"), argument);
    return NULL;
  }

  EmberFilter *self = filter_new(
      EMBER_FILTER_PRUNE, g_strconcat(argument, g_str_has_suffix(argument, "%") ? "" : "%", NULL));

  self->percent = percent;
  return self;
}

EmberFilter *
ember_filter_new(EmberFilterKind kind, const char *argument, GError **error)
{
  g_return_val_if_fail(argument != NULL || kind == EMBER_FILTER_COLLAPSE_RECURSION, NULL);

  if (kind == EMBER_FILTER_COLLAPSE_RECURSION)
    return filter_new(kind, g_strdup(""));
  if (kind == EMBER_FILTER_PRUNE)
    return new_prune(argument, error);

  g_autoptr(EmberFilter) self = filter_new(kind, g_strdup(argument));

  /* "file::open" is a name in a namespace. */
  for (EmberField field = EMBER_FIELD_FILE; field <= EMBER_FIELD_OBJECT; field++) {
    if (g_str_has_prefix(argument, field_prefixes[field]) &&
        argument[strlen(field_prefixes[field])] != ':')
      self->field = field;
  }
  self->pattern = ember_pattern_new(argument + strlen(field_prefixes[self->field]), error);
  return self->pattern != NULL ? g_steal_pointer(&self) : NULL;
}

EmberFilter *
ember_filter_new_exact(EmberFilterKind kind, EmberField field, const char *text)
{
  const char *slash = field != EMBER_FIELD_NAME ? strrchr(text, '/') : NULL;
  EmberFilter *self =
      filter_new(kind, g_strconcat(field_prefixes[field], slash != NULL ? slash + 1 : text, NULL));

  self->field = field;
  self->exact = g_strdup(text);
  return self;
}

EmberFilter *
ember_filter_new_custom(EmberFilterKind kind, const char *label,
                        gboolean (*matches)(const EmberFunctionInfo *function))
{
  EmberFilter *self = filter_new(kind, g_strdup(label));

  self->matches = matches;
  return self;
}

static void
clear_filter(gpointer data)
{
  EmberFilter *self = data;

  g_clear_pointer(&self->pattern, g_regex_unref);
  g_free(self->exact);
  g_free(self->label);
}

EmberFilter *
ember_filter_ref(const EmberFilter *self)
{
  return g_atomic_rc_box_acquire((EmberFilter *) self);
}

void
ember_filter_unref(EmberFilter *self)
{
  g_atomic_rc_box_release_full(self, clear_filter);
}

/* A pattern and a percentage follow from the label. */
gboolean
ember_filter_equal(const EmberFilter *a, const EmberFilter *b)
{
  return a->kind == b->kind && a->field == b->field && g_str_equal(a->label, b->label) &&
         g_strcmp0(a->exact, b->exact) == 0 && a->matches == b->matches;
}

EmberFilterKind
ember_filter_get_kind(const EmberFilter *self)
{
  return self->kind;
}

const char *
ember_filter_get_label(const EmberFilter *self)
{
  return self->label;
}

const char *
ember_filter_get_exact(const EmberFilter *self, EmberField *field)
{
  *field = self->field;
  return self->exact;
}

double
ember_filter_get_percent(const EmberFilter *self)
{
  return self->percent;
}

const char *
ember_filter_kind_to_string(EmberFilterKind kind)
{
  return ember_enum_to_nick(EMBER_TYPE_FILTER_KIND, kind);
}

const char *
ember_function_get_field(const EmberFunctionInfo *function, EmberField field)
{
  if (field == EMBER_FIELD_NAME)
    return function->name;
  return field == EMBER_FIELD_FILE ? function->file : function->object;
}

guint8 *
ember_filter_match(const EmberFilter *self, const EmberProfile *profile, GCancellable *cancellable,
                   GError **error)
{
  g_autofree guint8 *matches = g_new0(guint8, profile->n_functions);
  EmberMatcher matcher = { .pattern = self->pattern };

  for (guint32 id = 0; id < profile->n_functions; id++) {
    const EmberFunctionInfo *function = &profile->functions[id];
    const char *text = ember_function_get_field(function, self->field);

    if (self->matches != NULL)
      matches[id] = self->matches(function) != FALSE;
    else if (self->exact != NULL)
      matches[id] = g_str_equal(text, self->exact);
    else if (id > 0 && text == ember_function_get_field(function - 1, self->field))
      matches[id] = matches[id - 1];
    else if (self->pattern != NULL)
      matches[id] = ember_matcher_test(&matcher, text);

    if (id % 1024 == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
  }
  return ember_matcher_finish(&matcher, error) ? g_steal_pointer(&matches) : NULL;
}
