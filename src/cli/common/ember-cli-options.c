/* The options that all commands share. */
#include "config.h"

#include "ember-cli.h"
#include "ember-enum.h"
#include "ember-rename-rules.h"
#include "ember-run-arguments.h"

#include <unistd.h>

static GType report_format_get_type(void);

G_DEFINE_ENUM_TYPE(EmberReportFormat, report_format, G_DEFINE_ENUM_VALUE(EMBER_REPORT_TEXT, "text"),
                   G_DEFINE_ENUM_VALUE(EMBER_REPORT_JSON, "json"),
                   G_DEFINE_ENUM_VALUE(EMBER_REPORT_CSV, "csv"),
                   G_DEFINE_ENUM_VALUE(EMBER_REPORT_MARKDOWN, "markdown"))

/* Takes @choices. */
static gboolean
refuse_choice(const char *option, const char *value, char *choices, GError **error)
{
  /* Translators: an option such as --format, what the user typed, and a list of words. */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("%s cannot be “%s”. Choose one of: %s"),
              option, value, choices);
  g_free(choices);
  return FALSE;
}

gboolean
ember_cli_parse_enum(const char *option, const char *value, GType type, gpointer result,
                     GError **error)
{
  return ember_enum_from_nick(type, value, result) ||
         refuse_choice(option, value, ember_enum_list_nicks(type), error);
}

gboolean
ember_cli_parse_choice(const char *option, const char *value, const char *const *choices,
                       guint *index, GError **error)
{
  for (guint i = 0; choices[i] != NULL; i++) {
    if (g_str_equal(value, choices[i])) {
      *index = i;
      return TRUE;
    }
  }
  return refuse_choice(option, value, g_strjoinv(", ", (char **) choices), error);
}

gboolean
ember_cli_parse_bound(const char *option, const char *value, guint *bound, GError **error)
{
  guint64 number;

  if (!g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT64, &number, NULL)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s takes a whole number, or 0 for all, not “%s”"), option, value);
    return FALSE;
  }
  *bound = number > 0 ? MIN(number, G_MAXUINT) : G_MAXUINT;
  return TRUE;
}

static gboolean
parse_format(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  self->format_is_chosen = TRUE;
  return ember_cli_parse_enum(option, value, report_format_get_type(), &self->format, error);
}

static gboolean
parse_limit(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  return ember_cli_parse_bound(option, value, &self->limit, error);
}

static gboolean
parse_granularity(const char *option, const char *value, gpointer data, GError **error)
{
  const EmberCli *self = data;

  return ember_cli_parse_enum(option, value, EMBER_TYPE_GRANULARITY, &self->analysis->granularity,
                              error);
}

static gboolean
parse_tags(const char *option, const char *value, gpointer data, GError **error)
{
  const EmberCli *self = data;

  return ember_cli_parse_enum(option, value, EMBER_TYPE_TAGS, &self->analysis->tags, error);
}

static void
append_text(GStrv *list, const char *text)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();

  g_strv_builder_addv(all, (const char **) *list);
  g_strv_builder_add(all, text);
  g_strfreev(*list);
  *list = g_strv_builder_end(all);
}

static gboolean
parse_definition(const char *option, const char *value, gpointer data, GError **error)
{
  append_text(&((EmberCli *) data)->analysis->definitions, value);
  return TRUE;
}

static gboolean
parse_source_map(const char *option, const char *value, gpointer data, GError **error)
{
  append_text(&((EmberCli *) data)->analysis->source_maps, value);
  return TRUE;
}

static gboolean
parse_rename_rule(const char *option, const char *value, gpointer data, GError **error)
{
  if (!ember_rename_rule_check(value, error)) {
    g_prefix_error(error, "%s: ", option);
    return FALSE;
  }
  append_text(&((EmberCli *) data)->analysis->rename_rules, value);
  return TRUE;
}

/* GOption fills the list of files as it goes, so this is where the baseline's end. */
static gboolean
parse_vs(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  if (self->n_before_vs >= 0) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("--vs can be given only once"));
    return FALSE;
  }
  self->n_before_vs = self->files != NULL ? (int) g_strv_length(self->files) : 0;
  return TRUE;
}

static gboolean
parse_time(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  self->load.keep |= EMBER_KEEP_TIMES;
  return ember_time_range_parse(value, &self->analysis->scope.range, error);
}

/* Giving it again adds to the list. */
static gboolean
parse_split_by(const char *option, const char *value, gpointer data, GError **error)
{
  EmberAnalysis *analysis = ((EmberCli *) data)->analysis;
  g_autofree char *before = analysis->split_by;

  analysis->split_by = before != NULL ? g_strjoin(",", before, value, NULL) : g_strdup(value);
  return TRUE;
}

static gboolean
parse_base_time(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  self->load.keep |= EMBER_KEEP_TIMES;
  self->has_base_range = TRUE;
  return ember_time_range_parse(value, &self->analysis->base_scope.range, error);
}

static gboolean
parse_cycle_cut(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;
  const double whole = g_str_has_suffix(value, "%") ? 100 : 1;
  double cut;

  if (!ember_percent_parse(value, &cut) || cut > whole) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("--cycle-cut takes a fraction from 0 to 1 or a percentage, not “%s”"), value);
    return FALSE;
  }
  self->analysis->cycle_cut = cut / whole;
  return TRUE;
}

static gboolean
parse_filter(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;
  int kind = EMBER_FILTER_FOCUS;
  EmberFilter *filter;

  ember_enum_from_nick(EMBER_TYPE_FILTER_KIND, option + strspn(option, "-"), &kind);
  filter = ember_filter_new(kind, value, error);
  if (filter == NULL) {
    g_prefix_error(error, "%s: ", option);
    return FALSE;
  }
  g_ptr_array_add(self->analysis->filters, filter);
  return TRUE;
}

static gboolean
parse_renaming(const char *option, const char *value, gpointer data, GError **error)
{
  EmberCli *self = data;

  if (g_str_has_suffix(option, "merge-names")) {
    self->analysis->renaming |= EMBER_RENAME_MERGE;
    return TRUE;
  }
  self->demangling_is_chosen = TRUE;
  if (g_str_has_suffix(option, "no-demangle"))
    self->analysis->renaming &= ~EMBER_RENAME_DEMANGLE;
  else
    self->analysis->renaming |= EMBER_RENAME_DEMANGLE;
  return TRUE;
}

static gboolean
check_patterns(const char *option, GStrv patterns, GError **error)
{
  for (; patterns != NULL && *patterns != NULL; patterns++) {
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, *patterns, error);

    if (filter == NULL) {
      g_prefix_error(error, "%s: ", option);
      return FALSE;
    }
  }
  return TRUE;
}

static void
add_report_options(EmberCli *self, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
      N_("Print text (the default), json, csv or markdown"), N_("FORMAT") },
    { "limit", 0, 0, G_OPTION_ARG_CALLBACK, parse_limit, N_("Print at most N rows; 0 prints all"),
      N_("N") },
    { "short-names", 0, 0, G_OPTION_ARG_NONE, &self->short_names,
      N_("Leave template arguments and argument lists out of names"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static void
add_base_options(EmberCli *self, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "vs", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_vs,
      N_("Compare the runs before this, the baseline, with those after it"), NULL },
    { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->base_files,
      N_("A baseline run; repeat it for more"), N_("FILE") },
    { "base-parts", 0, 0, G_OPTION_ARG_STRING, &self->analysis->base_scope.parts,
      N_("The parts of the baseline, if not those of --parts"), N_("PARTS") },
    { "base-time", 0, 0, G_OPTION_ARG_CALLBACK, parse_base_time,
      N_("The time range of the baseline, if not that of --time"), N_("FROM..TO") },
    { "per", 0, 0, G_OPTION_ARG_STRING, &self->analysis->per,
      N_("Compare the cost per call of a function, or per N and M operations"),
      N_("FUNCTION|N,M") },
    { "normalize", 0, 0, G_OPTION_ARG_NONE, &self->analysis->normalized,
      N_("Scale all runs to equal totals"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static void
add_name_options(GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "merge-names", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_renaming,
      N_("Count f'2, f'caller and a JIT’s tiers of f as f"), NULL },
    { "rename", 0, 0, G_OPTION_ARG_CALLBACK, parse_rename_rule,
      N_("Replace each match in a function’s name; repeat it for more rules"), N_("REGEX=TEXT") },
    { "demangle", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_renaming,
      N_("Demangle C++ and Rust names in JSON, CSV and profiles too"), NULL },
    { "no-demangle", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_renaming,
      N_("Keep mangled names in text and pictures too"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static void
add_query_options(EmberCli *self, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output_path,
      N_("Write to FILE instead of standard output"), N_("FILE") },
    { "event", 0, 0, G_OPTION_ARG_STRING, &self->analysis->event,
      N_("Measure this event; “info” lists them"), N_("NAME") },
    { "define", 0, 0, G_OPTION_ARG_CALLBACK, parse_definition,
      N_("Define an event, such as “Cost = Ir + 10 L1m”"), N_("FORMULA") },
    { "parts", 0, 0, G_OPTION_ARG_STRING, &self->analysis->scope.parts,
      N_("Count only these parts: 1,3-4, all, or a pattern on their names"), N_("PARTS") },
    { "time", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
      N_("Count only this stretch from the start, such as 1.5s..2s"), N_("FROM..TO") },
    { "no-cycles", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &self->analysis->find_cycles,
      N_("Do not look for cycles in a call graph"), NULL },
    { "cycle-cut", 0, 0, G_OPTION_ARG_CALLBACK, parse_cycle_cut,
      N_("Look for cycles without the calls below this share of their caller"), N_("FRACTION") },
    { "granularity", 0, 0, G_OPTION_ARG_CALLBACK, parse_granularity,
      N_("Dart: make the tree of functions or of compiled code"), "function|code" },
    { "tags", 0, 0, G_OPTION_ARG_CALLBACK, parse_tags,
      N_("Dart: put the VM’s or the user’s tags at the roots"), "vm|user" },
    { "split-by", 0, 0, G_OPTION_ARG_CALLBACK, parse_split_by,
      N_("Make a part for each value of these labels or span arguments"), N_("NAME,…") },
    { "executable", 0, 0, G_OPTION_ARG_FILENAME, &self->analysis->executable,
      N_("gperftools: the program that ran, if the profile does not lead to it"), N_("FILE") },
    { "fold-inlined", 0, 0, G_OPTION_ARG_NONE, &self->analysis->symbols.fold_inlined,
      N_("Give an inlined function’s cost to its caller"), NULL },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->analysis->symbols.symbol_paths,
      N_("Use this binary or debug file, or those in this folder"), N_("PATH") },
    { "debuginfod", 0, 0, G_OPTION_ARG_NONE, &self->analysis->symbols.use_debuginfod,
      N_("Download missing symbols from the servers in DEBUGINFOD_URLS"), NULL },
    { "source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->analysis->symbols.folders,
      N_("Also look for sources and binaries in FOLDER"), N_("FOLDER") },
    { "path-map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->analysis->symbols.maps,
      N_("Look under NEW for paths that begin with OLD"), N_("OLD=NEW") },
    { "source-map", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_source_map,
      N_("JavaScript: use this source map, or those in this folder"), N_("PATH") },
    { "ignore-saved", 0, 0, G_OPTION_ARG_NONE, &self->ignores_saved,
      N_("Take only the runs of a .ember file, not its event, parts, times or filters"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static void
add_filter_options(GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "focus", 0, 0, G_OPTION_ARG_CALLBACK, parse_filter,
      N_("Keep only the stacks through a match, from that frame down"), N_("PATTERN") },
    { "hide", 0, 0, G_OPTION_ARG_CALLBACK, parse_filter,
      N_("Give a match’s self cost and children to its caller"), N_("PATTERN") },
    { "fold", 0, 0, G_OPTION_ARG_CALLBACK, parse_filter,
      N_("Make a match and all below it its caller’s self cost"), N_("PATTERN") },
    { "drop", 0, 0, G_OPTION_ARG_CALLBACK, parse_filter, N_("Remove the stacks through a match"),
      N_("PATTERN") },
    { "collapse-recursion", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_filter,
      N_("Let a recursive call return to the frame already on the stack"), NULL },
    { "prune", 0, 0, G_OPTION_ARG_CALLBACK, parse_filter,
      N_("Let parents absorb the subtrees below this share"), N_("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static void
add_my_code_options(EmberCli *self, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "my-code", 0, 0, G_OPTION_ARG_NONE, &self->analysis->my_code.enabled,
      N_("Group library frames in trees, and hide Python’s import machinery"), NULL },
    { "my-code-show", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->analysis->my_code.show,
      N_("The same, taking a match for your own code"), N_("PATTERN") },
    { "my-code-hide", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->analysis->my_code.hide,
      N_("The same, taking a match for a library"), N_("PATTERN") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries(group, entries);
}

static GOptionContext *
create_context(EmberCli *self)
{
  const EmberCommand *command = self->command;
  const gboolean takes_function = (command->flags & EMBER_COMMAND_TAKES_FUNCTION) != 0;
  GOptionContext *context = g_option_context_new(command->synopsis != NULL ? _(command->synopsis)
                                                 : takes_function          ? _("FUNCTION FILE…")
                                                                           : _("FILE…"));
  GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, self, NULL);
  g_autofree char *description =
      g_strconcat(_("Filters apply in the order given. A PATTERN is a regular expression on the "
                    "function’s\nname, or with “file:” or “object:” in front, on those."),
                  "\n\n", _(command->examples), NULL);

  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  if (command->options != NULL)
    g_option_group_add_entries(group, command->options);
  for (guint i = 0; i < G_N_ELEMENTS(command->more_options) && command->more_options[i] != NULL;
       i++)
    g_option_group_add_entries(group, command->more_options[i]);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(command->summary));
  if (command->flags & EMBER_COMMAND_RUNS_PROGRAM) {
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_set_description(context, _(command->examples));
    return context;
  }
  if (command->flags & EMBER_COMMAND_COMPARES)
    add_base_options(self, group);
  if (command->flags & EMBER_COMMAND_REPORTS)
    add_report_options(self, group);
  add_query_options(self, group);
  add_name_options(group);
  add_filter_options(group);
  add_my_code_options(self, group);
  g_option_context_set_description(context, description);
  return context;
}

/* GOption does not list its options, so this lets it try @argument alone. */
gboolean
ember_cli_option_lacks_value(const EmberCommand *command, const char *argument)
{
  g_auto(EmberCli) trial = { .command = command,
                             .analysis = ember_analysis_new(),
                             .n_before_vs = -1 };
  g_autoptr(GOptionContext) context = create_context(&trial);
  g_auto(GStrv) arguments =
      g_strdupv((char *[]){ (char *) command->name, (char *) argument, NULL });
  g_autoptr(GError) error = NULL;

  if (strchr(argument, '=') != NULL)
    return FALSE;
  g_option_context_parse_strv(context, &arguments, &error);
  return g_error_matches(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE);
}

static gboolean
take_arguments(EmberCli *self, GError **error)
{
  if (self->command->flags & EMBER_COMMAND_MAKES_RUNS)
    return TRUE;
  if (self->command->flags & EMBER_COMMAND_TAKES_FUNCTION) {
    const guint n_arguments = self->files != NULL ? g_strv_length(self->files) : 0;

    if (n_arguments < 2) {
      g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                          _("Name a function, then at least one profile"));
      return FALSE;
    }
    self->function = g_utf8_make_valid(self->files[0], -1);
    g_free(self->files[0]);
    memmove(self->files, self->files + 1, n_arguments * sizeof *self->files);
    self->n_before_vs -= self->n_before_vs > 0;
  }
  if (!ember_divide_run_arguments(&self->base_files, &self->files, self->n_before_vs, error))
    return FALSE;
  if (self->files == NULL && self->command->flags & EMBER_COMMAND_IS_FILTER &&
      !isatty(STDIN_FILENO))
    self->files = g_strdupv((char *[]){ (char *) "-", NULL });
  if (self->files == NULL) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("Name at least one profile, or “-” for standard input"));
    return FALSE;
  }
  return TRUE;
}

/* The baseline has the candidate's parts or range, unless it was given its own. */
static void
describe_runs(EmberCli *self)
{
  EmberAnalysis *analysis = self->analysis;

  analysis->has_base_scope = analysis->base_scope.parts != NULL || self->has_base_range;
  if (analysis->has_base_scope && analysis->base_scope.parts == NULL)
    ember_scope_copy_parts(&analysis->base_scope, &analysis->scope);
  if (!self->has_base_range)
    analysis->base_scope.range = analysis->scope.range;

  if (self->command->flags & EMBER_COMMAND_MAKES_RUNS)
    return;
  if (self->base_files == NULL) {
    ember_analysis_add_run(analysis, (const char *const *) self->files, EMBER_SIDE_CANDIDATE);
    return;
  }
  ember_analysis_add_runs(analysis, (const char *const *) self->base_files, EMBER_SIDE_BASE);
  ember_analysis_add_runs(analysis, (const char *const *) self->files, EMBER_SIDE_CANDIDATE);
}

/* What GOption has left of the arguments, after the command's name and any "--". */
static void
take_program(EmberCli *self, int argc, char **argv)
{
  const int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;

  if (argc > first)
    self->files = g_strdupv(argv + first);
}

static gboolean
choose_format_by_suffix(EmberCli *self, GError **error)
{
  static const char *const text_suffixes[] = { "txt", "log", "out", NULL };
  g_autofree char *suffix = ember_path_get_suffix(self->output_path);
  int format = EMBER_REPORT_MARKDOWN;

  if (!(self->command->flags & EMBER_COMMAND_REPORTS) || self->format_is_chosen || suffix == NULL ||
      g_strv_contains(text_suffixes, suffix))
    return TRUE;
  if (!g_str_equal(suffix, "md") &&
      !ember_enum_from_nick(report_format_get_type(), suffix, &format)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("A report cannot be saved as “.%s”. End its name in .txt, .json, .csv or .md, "
                  "or choose with --format."),
                suffix);
    return FALSE;
  }
  self->format = format;
  return TRUE;
}

gboolean
ember_cli_parse_options(EmberCli *self, int argc, char **argv, GError **error)
{
  g_autoptr(GOptionContext) context = NULL;
  g_auto(GStrv) respelled = NULL;
  g_autofree char **borrowed = NULL; /* GOption takes arguments out of it without freeing them */
  EmberMyCode *my_code;

  if (self->command->respell != NULL) {
    respelled = self->command->respell((const char *const *) argv, error);
    if (respelled == NULL)
      return FALSE;
    argc = (int) g_strv_length(respelled);
    borrowed = g_memdup2(respelled, (argc + 1) * sizeof *respelled);
    argv = borrowed;
  }
  self->analysis = ember_analysis_new();
  self->n_before_vs = -1;
  self->load.keep = self->command->keep;
  context = create_context(self);
  if (!g_option_context_parse(context, &argc, &argv, error))
    return FALSE;
  if (self->command->flags & EMBER_COMMAND_RUNS_PROGRAM) {
    take_program(self, argc, argv);
    return TRUE;
  }
  if (!take_arguments(self, error))
    return FALSE;

  if (g_strcmp0(self->output_path, "-") == 0)
    g_clear_pointer(&self->output_path, g_free);
  if (!choose_format_by_suffix(self, error))
    return FALSE;
  if (self->limit == 0 && ember_report_format_is_for_people(self->format))
    self->limit = self->command->default_limit;
  if (self->limit == 0)
    self->limit = G_MAXUINT;
  if (!self->demangling_is_chosen && ember_report_format_is_for_people(self->format) &&
      !(self->command->flags & EMBER_COMMAND_KEEPS_NAMES))
    self->analysis->renaming |= EMBER_RENAME_DEMANGLE;
  describe_runs(self);

  my_code = &self->analysis->my_code;
  my_code->enabled |= my_code->show != NULL || my_code->hide != NULL;
  return check_patterns("--my-code-show", my_code->show, error) &&
         check_patterns("--my-code-hide", my_code->hide, error);
}

void
ember_cli_clear(EmberCli *self)
{
  g_clear_pointer(&self->report, ember_report_free);
  g_clear_pointer(&self->save, ember_save_free);
  g_clear_pointer(&self->inputs, ember_inputs_unref);
  g_clear_pointer(&self->restored, ember_saved_record_free);
  g_clear_pointer(&self->analysis, ember_analysis_free);
  g_free(self->function);
  g_strfreev(self->files);
  g_strfreev(self->base_files);
  g_free(self->output_path);
}
