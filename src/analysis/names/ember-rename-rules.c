#include "ember-rename-rules.h"

#include <glib/gi18n.h>

#include "ember-merge.h"
#include "ember-pattern.h"

typedef struct {
  gsize field; /* its offset in EmberFunctionInfo */
  GRegex *pattern;
  GString *replacement;
} Rule;

static void
rule_clear(Rule *self)
{
  g_clear_pointer(&self->pattern, g_regex_unref);
  if (self->replacement != NULL)
    g_string_free(self->replacement, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rule, rule_clear)

static const char *
find_divider(const char *text)
{
  const char *divider = NULL;

  for (const char *at = text; *at != '\0'; at++) {
    if (at[0] == '\\' && at[1] != '\0')
      at++;
    else if (at[0] == '=')
      divider = at;
  }
  return divider;
}

static gboolean
parse_rule(Rule *self, const char *text, GError **error)
{
  const char *divider = find_divider(text);
  const char *start = text;
  g_autoptr(GError) fault = NULL;

  self->field = G_STRUCT_OFFSET(EmberFunctionInfo, name);
  if (g_str_has_prefix(text, "file:") || g_str_has_prefix(text, "object:")) {
    self->field = text[0] == 'f' ? G_STRUCT_OFFSET(EmberFunctionInfo, file)
                                 : G_STRUCT_OFFSET(EmberFunctionInfo, object);
    start = strchr(text, ':') + 1;
  }
  if (divider == NULL || divider == start || !g_utf8_validate(text, -1, NULL)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” is not a rule for renaming. Write it as REGEX=TEXT, such as _v[0-9]+$=_v."),
                text);
    return FALSE;
  }

  g_autofree char *expression = g_strndup(start, divider - start);

  self->replacement = g_string_new(divider + 1);
  g_string_replace(self->replacement, "\\=", "=", 0);
  if (!g_regex_check_replacement(self->replacement->str, NULL, &fault)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE, fault->message);
    return FALSE;
  }
  self->pattern = ember_pattern_new(expression, error);
  return self->pattern != NULL;
}

gboolean
ember_rename_rule_check(const char *text, GError **error)
{
  g_auto(Rule) rule = { 0 };

  return parse_rule(&rule, text, error);
}

static gboolean
apply_rule(const char *text, EmberBuilder *builder, EmberFunctionInfo *functions,
           guint32 n_functions, GError **error)
{
  g_auto(Rule) rule = { 0 };

  if (!parse_rule(&rule, text, error))
    return FALSE;

  EmberMatcher matcher = { .pattern = rule.pattern };

  for (guint32 id = 0; id < n_functions; id++) {
    const char **field = G_STRUCT_MEMBER_P(&functions[id], rule.field);
    g_autofree char *renamed =
        ember_matcher_test(&matcher, *field)
            ? g_regex_replace(rule.pattern, *field, -1, 0, rule.replacement->str, 0, NULL)
            : NULL;

    if (renamed != NULL)
      *field = ember_builder_intern(builder, ember_text(renamed));
  }
  return ember_matcher_finish(&matcher, error);
}

EmberProfile *
ember_profile_apply_rename_rules(const EmberProfile *profile, const char *const *rules,
                                 GError **error)
{
  if (rules == NULL || rules[0] == NULL)
    return ember_profile_ref(profile);

  const gsize size = profile->n_functions * sizeof *profile->functions;
  g_autoptr(EmberBuilder) builder = ember_builder_new_sharing(profile);
  g_autofree EmberFunctionInfo *functions = g_memdup2(profile->functions, size);
  g_autofree guint32 *ids = g_new(guint32, profile->n_functions);

  for (; *rules != NULL; rules++) {
    if (!apply_rule(*rules, builder, functions, profile->n_functions, error))
      return NULL;
  }
  if (memcmp(functions, profile->functions, size) == 0)
    return ember_profile_ref(profile);

  for (guint32 id = 0; id < profile->n_functions; id++)
    ids[id] = ember_builder_add_interned_function(builder, &functions[id]);
  ember_builder_add_profile(builder, profile, ids);
  return ember_builder_finish(g_steal_pointer(&builder), error);
}
