#include "ember-my-code.h"

#include <glib/gi18n.h>

static gboolean
mark_matches(const EmberProfile *profile, GStrv patterns, guint8 *libraries, guint8 mark,
             GCancellable *cancellable, GError **error)
{
  for (; patterns != NULL && *patterns != NULL; patterns++) {
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, *patterns, error);
    g_autofree guint8 *matches =
        filter != NULL ? ember_filter_match(filter, profile, cancellable, error) : NULL;

    if (matches == NULL)
      return FALSE;
    for (guint32 function = 0; function < profile->n_functions; function++) {
      if (matches[function])
        libraries[function] = mark;
    }
  }
  return TRUE;
}

static gpointer
classify_functions(const EmberProfile *profile)
{
  guint8 *libraries = g_new0(guint8, profile->n_functions + 1);

  for (guint32 function = 0; function < profile->n_functions; function++)
    libraries[function] = ember_function_is_library(&profile->functions[function]);
  return libraries;
}

void
ember_my_code_assign(EmberMyCode *self, const EmberMyCode *other)
{
  const EmberMyCode copy = { other->enabled, g_strdupv(other->show), g_strdupv(other->hide) };

  ember_my_code_clear(self);
  *self = copy;
}

void
ember_my_code_clear(EmberMyCode *self)
{
  g_clear_pointer(&self->show, g_strfreev);
  g_clear_pointer(&self->hide, g_strfreev);
}

static gboolean
patterns_equal(GStrv a, GStrv b)
{
  static const char *const none[] = { NULL };

  return g_strv_equal(a != NULL ? (const char *const *) a : none,
                      b != NULL ? (const char *const *) b : none);
}

gboolean
ember_my_code_equal(const EmberMyCode *a, const EmberMyCode *b)
{
  return a->enabled == b->enabled && patterns_equal(a->show, b->show) &&
         patterns_equal(a->hide, b->hide);
}

gboolean
ember_my_code_apply_patterns(const EmberMyCode *self, const EmberProfile *profile,
                             guint8 *libraries, GCancellable *cancellable, GError **error)
{
  return mark_matches(profile, self->hide, libraries, 1, cancellable, error) &&
         mark_matches(profile, self->show, libraries, 0, cancellable, error);
}

gboolean
ember_my_code_find_libraries(const EmberMyCode *self, const EmberProfile *profile,
                             guint8 **libraries, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *marks = NULL;

  *libraries = NULL;
  if (!self->enabled)
    return TRUE;
  marks = g_memdup2(ember_profile_get_index(profile, "libraries", classify_functions, g_free),
                    profile->n_functions + 1);
  if (!ember_my_code_apply_patterns(self, profile, marks, cancellable, error))
    return FALSE;
  *libraries = g_steal_pointer(&marks);
  return TRUE;
}

static gboolean
is_machinery(const EmberFunctionInfo *function)
{
  static const char importlib[] = "<frozen importlib._bootstrap";

  return (function->flags & EMBER_FUNCTION_WANTS_HIDING) ||
         g_str_has_prefix(function->file, importlib) ||
         (*function->file == '\0' && strstr(function->name, importlib) != NULL);
}

void
ember_query_hide_machinery(EmberQuery *self)
{
  /* Even a filter without a match would turn a graph's costs into estimates. */
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    if (is_machinery(&self->profile->functions[function])) {
      g_autoptr(EmberFilter) filter =
          ember_filter_new_custom(EMBER_FILTER_HIDE, _("imports and hidden frames"), is_machinery);

      ember_query_add_filter(self, filter);
      return;
    }
  }
}
