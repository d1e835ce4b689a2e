#include "ember-document-properties.h"

#include "ember-properties.h"

typedef enum {
  SWITCH,
  RENAMING, /* one flag of an EmberRenaming */
  FRACTION,
  STRINGS,
} Kind;

static const struct {
  const char *name;
  gsize offset;
  Kind kind;
  EmberRenaming flag;
} fields[] = {
  { "demangle", offsetof(EmberAnalysis, renaming), RENAMING, EMBER_RENAME_DEMANGLE },
  { "merge-names", offsetof(EmberAnalysis, renaming), RENAMING, EMBER_RENAME_MERGE },
  { "source-folders", offsetof(EmberAnalysis, symbols.folders), STRINGS },
  { "path-maps", offsetof(EmberAnalysis, symbols.maps), STRINGS },
  { "symbol-paths", offsetof(EmberAnalysis, symbols.symbol_paths), STRINGS },
  { "use-debuginfod", offsetof(EmberAnalysis, symbols.use_debuginfod), SWITCH },
  { "normalized", offsetof(EmberAnalysis, normalized), SWITCH },
  { "find-cycles", offsetof(EmberAnalysis, find_cycles), SWITCH },
  { "cycle-cut", offsetof(EmberAnalysis, cycle_cut), FRACTION },
  { "definitions", offsetof(EmberAnalysis, definitions), STRINGS },
  { "my-code-only", offsetof(EmberAnalysis, my_code.enabled), SWITCH },
  { "show-patterns", offsetof(EmberAnalysis, my_code.show), STRINGS },
  { "hide-patterns", offsetof(EmberAnalysis, my_code.hide), STRINGS },
};

#define FIELD(type, analysis, index) G_STRUCT_MEMBER(type, analysis, fields[index].offset)

static gboolean
get_switch(const EmberAnalysis *analysis, guint index)
{
  return fields[index].kind == SWITCH
             ? FIELD(gboolean, analysis, index)
             : (FIELD(EmberRenaming, analysis, index) & fields[index].flag) != 0;
}

static const char *const *
get_strings(const EmberAnalysis *analysis, guint index)
{
  static const char *const none[] = { NULL };
  const char *const *strings = FIELD(const char *const *, analysis, index);

  return strings != NULL ? strings : none;
}

void
ember_document_properties_install(GObjectClass *klass, guint first_id)
{
  g_autoptr(EmberAnalysis) defaults = ember_analysis_new();

  for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
    const char *name = fields[i].name;
    GParamSpec *spec;

    if (fields[i].kind == STRINGS)
      spec = g_param_spec_boxed(name, NULL, NULL, G_TYPE_STRV, EMBER_READ_WRITE);
    else if (fields[i].kind == FRACTION)
      spec = g_param_spec_double(name, NULL, NULL, 0, 1, 0, EMBER_READ_WRITE);
    else
      spec = g_param_spec_boolean(name, NULL, NULL, get_switch(defaults, i), EMBER_READ_WRITE);
    g_object_class_install_property(klass, first_id + i, spec);
  }
}

void
ember_document_properties_get(const EmberAnalysis *analysis, guint index, GValue *value)
{
  g_return_if_fail(index < G_N_ELEMENTS(fields));

  if (fields[index].kind == STRINGS)
    g_value_set_boxed(value, get_strings(analysis, index));
  else if (fields[index].kind == FRACTION)
    g_value_set_double(value, FIELD(double, analysis, index));
  else
    g_value_set_boolean(value, get_switch(analysis, index));
}

void
ember_document_properties_set(EmberAnalysis *analysis, guint index, const GValue *value)
{
  g_return_if_fail(index < G_N_ELEMENTS(fields));

  switch (fields[index].kind) {
  case SWITCH:
    FIELD(gboolean, analysis, index) = g_value_get_boolean(value);
    break;
  case RENAMING:
    FIELD(EmberRenaming, analysis, index) &= ~fields[index].flag;
    FIELD(EmberRenaming, analysis, index) |= g_value_get_boolean(value) ? fields[index].flag : 0;
    break;
  case FRACTION:
    FIELD(double, analysis, index) = g_value_get_double(value);
    break;
  case STRINGS:
    g_strfreev(FIELD(GStrv, analysis, index));
    FIELD(GStrv, analysis, index) =
        g_value_get_boxed(value) != NULL ? g_value_dup_boxed(value) : g_new0(char *, 1);
    break;
  }
}

static gboolean
differs(const EmberAnalysis *a, const EmberAnalysis *b, guint index)
{
  if (fields[index].kind == STRINGS)
    return !g_strv_equal(get_strings(a, index), get_strings(b, index));
  if (fields[index].kind == FRACTION)
    return FIELD(double, a, index) != FIELD(double, b, index);
  return get_switch(a, index) != get_switch(b, index);
}

void
ember_document_properties_notify(GObject *document, const EmberAnalysis *before,
                                 const EmberAnalysis *after)
{
  /* A handler may edit the document, and so free @after. */
  g_object_freeze_notify(document);
  for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
    if (differs(before, after, i))
      g_object_notify(document, fields[i].name);
  }
  g_object_thaw_notify(document);
}
