#include "ember-flamegraph-arguments.h"

static const char *const with_value[] = {
  "bgcolors", "colors",    "countname", "encoding", "factor",   "fontsize",
  "fonttype", "fontwidth", "height",    "minwidth", "nameattr", "nametype",
  "notes",    "subtitle",  "title",     "total",    "width",    NULL,
};
static const char *const switches[] = {
  "cp", "flamechart", "hash", "help", "inverted", "negate", "random", "reverse", NULL,
};

static void
add_matches(GPtrArray *matches, const char *const *names, const char *start)
{
  for (; *names != NULL && start[0] != '\0'; names++) {
    if (g_str_has_prefix(*names, start))
      g_ptr_array_add(matches, (gpointer) *names);
  }
}

/* What follows "--", "-" or "+", or NULL if @argument is no option. */
static const char *
skip_prefix(const char *argument)
{
  if (argument[0] != '-' && argument[0] != '+')
    return NULL;
  return argument + (g_str_has_prefix(argument, "--") ? 2 : 1);
}

static gboolean
is_number(const char *text)
{
  return text != NULL && (g_ascii_isdigit(text[0]) || text[0] == '.');
}

/* Takes back the switch that @name negates, as "nohash" and "no-hash" do. */
static gboolean
negate(GPtrArray *respelled, GArray *switch_positions, const char *name)
{
  g_autoptr(GPtrArray) matches = g_ptr_array_new();

  if (g_str_has_prefix(name, "no"))
    add_matches(matches, switches, name + (name[2] == '-' ? 3 : 2));
  /* --no-cycles and --no-demangle match no switch. */
  if (matches->len != 1)
    return FALSE;
  for (guint i = 0; i < switch_positions->len; i++) {
    char **earlier = (char **) &respelled->pdata[g_array_index(switch_positions, guint, i)];

    if (*earlier != NULL && g_str_equal(skip_prefix(*earlier), matches->pdata[0]))
      g_clear_pointer(earlier, g_free);
  }
  return TRUE;
}

static GStrv
drop_nulls(const GPtrArray *respelled)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();

  for (guint i = 0; i < respelled->len; i++) {
    if (respelled->pdata[i] != NULL)
      g_strv_builder_add(all, respelled->pdata[i]);
  }
  return g_strv_builder_end(all);
}

static void
refuse_ambiguous(const char *argument, GPtrArray *matches, GError **error)
{
  g_autofree char *names = NULL;

  g_ptr_array_add(matches, NULL);
  names = g_strjoinv(", --", (char **) matches->pdata);
  /* Translators: what the user typed, and a list of options. */
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION, _("%s could be any of --%s"),
              argument, names);
}

GStrv
ember_flamegraph_respell_arguments(const char *const *arguments, GError **error)
{
  g_autoptr(GPtrArray) respelled = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) switch_positions = g_array_new(FALSE, FALSE, sizeof(guint));

  for (; *arguments != NULL && !g_str_equal(*arguments, "--"); arguments++) {
    const char *option = skip_prefix(*arguments);
    const char *equals = option != NULL ? option + strcspn(option, "=") : "";
    g_autofree char *name =
        option != NULL ? g_ascii_strdown(option, equals - option) : g_strdup("");
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    gboolean takes_value;

    /* -h and --to FORMAT are this program's own. */
    if (!g_str_equal(*arguments, "-h") &&
        (!g_str_equal(name, "to") || is_number(equals[0] != '\0' ? equals + 1 : arguments[1]))) {
      add_matches(matches, with_value, name);
      add_matches(matches, switches, name);
    }
    if (matches->len > 1) {
      refuse_ambiguous(*arguments, matches, error);
      return NULL;
    }
    if (matches->len == 1) {
      takes_value = g_strv_contains(with_value, matches->pdata[0]);
      if (!takes_value)
        g_array_append_val(switch_positions, respelled->len);
      g_ptr_array_add(respelled, g_strconcat("--", matches->pdata[0], equals, NULL));
    } else if (negate(respelled, switch_positions, name)) {
      continue;
    } else {
      takes_value =
          **arguments == '-' && ember_cli_option_lacks_value(&ember_command_flamegraph, *arguments);
      g_ptr_array_add(respelled, g_strdup(*arguments));
    }
    /* A value stays as it is, whatever it looks like. */
    if (takes_value && equals[0] == '\0' && arguments[1] != NULL)
      g_ptr_array_add(respelled, g_strdup(*++arguments));
  }
  for (; *arguments != NULL; arguments++)
    g_ptr_array_add(respelled, g_strdup(*arguments));
  return drop_nulls(respelled);
}
