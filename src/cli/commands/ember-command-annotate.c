/* emberscope-cli annotate: a function's cost by source line or by instruction. */
#include "ember-annotate-diff.h"
#include "ember-call-site-text.h"
#include "ember-cli.h"
#include "ember-disassembly.h"
#include "ember-resolve.h"
#include "ember-source-file.h"

#define TAB_WIDTH 4

static gboolean by_instruction;
static gboolean intel;
static int context = 3;

static const GOptionEntry options[] = {
  { "asm", 0, 0, G_OPTION_ARG_NONE, &by_instruction, N_("Show machine code, not source"), NULL },
  { "intel", 0, 0, G_OPTION_ARG_NONE, &intel, N_("Show machine code in Intel syntax"), NULL },
  { "context", 0, 0, G_OPTION_ARG_INT, &context,
    N_("Show N source lines around each that has a cost (default: 3)"), N_("N") },
  G_OPTION_ENTRY_NULL,
};

enum {
  SELF,
  INCLUSIVE,
  FILE_NAME,
  LINE,
  ADDRESS,
  POSITION,
  BYTES,
  TEXT,
  N_COLUMNS
};

static const EmberReportColumn line_columns[N_COLUMNS] = {
  [SELF] = { "self", N_("Self") },   [INCLUSIVE] = { "inclusive", N_("Inclusive") },
  [FILE_NAME] = { "file", NULL },    [LINE] = { "line", N_("Line") },
  [TEXT] = { "text", N_("Source") },
};

static const EmberReportColumn instruction_columns[N_COLUMNS] = {
  [SELF] = { "self", N_("Self") },
  [INCLUSIVE] = { "inclusive", N_("Inclusive") },
  [FILE_NAME] = { "file", NULL },
  [LINE] = { "line", NULL },
  [ADDRESS] = { "address", N_("Address") },
  [POSITION] = { NULL, N_("Source") },
  [BYTES] = { "bytes", NULL },
  [TEXT] = { "text", N_("Instruction") },
};

/* People get a listing, with calls and jumps under their lines. Programs get only the rows that
 * have a cost, and the calls and jumps as tables of their own. */
typedef struct {
  EmberReport *report;
  const EmberSnapshot *snapshot;
  EmberDetail detail;
  gboolean for_people;
  guint rows_left;
  const EmberAnnotationEntry *entries;
  gsize entry_size; /* an instruction begins with its entry */
  guint32 n_entries;
  const EmberJump *jumps;
  guint32 n_jumps;
  const EmberFunctionInfo *function; /* for lines */
} Listing;

static const EmberAnnotationEntry *
get_entry(const Listing *listing, guint32 id)
{
  return (const EmberAnnotationEntry *) ((const char *) listing->entries +
                                         id * listing->entry_size);
}

static char *
format_address(guint64 address)
{
  return address != 0 ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address) : NULL;
}

static char *
format_position(const EmberPosition *position)
{
  g_autofree char *name = g_path_get_basename(position->file);

  return position->line != 0 ? g_strdup_printf("%s:%u", name, position->line) : NULL;
}

static void
add_remark(const Listing *listing, EmberValue cost, char *text)
{
  EmberValue row[N_COLUMNS] = { [INCLUSIVE] = cost, [TEXT] = ember_value_text(text) };

  row[TEXT].indent = 2;
  ember_report_add_row(listing->report, row);
  g_free(text);
}

static void
add_remarks(const Listing *listing, guint32 id)
{
  const EmberSnapshot *snapshot = listing->snapshot;
  const EmberAnnotationEntry *entry = get_entry(listing, id);

  for (guint32 i = 0; i < entry->n_calls; i++) {
    const EmberCallSite *call = &entry->calls[i];
    g_autofree char *text = ember_call_site_describe(
        call,
        ember_report_get_name(listing->report, snapshot->profile->functions[call->callee].name), 1);

    add_remark(listing,
               ember_value_if(!call->recursive, ember_value_cost(call->cost, snapshot->event)),
               g_strconcat("→ ", text, NULL));
  }
  for (guint32 i = 0; i < listing->n_jumps && listing->jumps[i].entry <= id; i++) {
    const EmberJump *jump = &listing->jumps[i];
    g_autofree char *text = NULL;

    if (jump->entry != id)
      continue;
    text = ember_jump_describe(jump, &entry->position, listing->detail);
    add_remark(listing, ember_value_null(), g_strconcat("↷ ", text, NULL));
  }
}

/* @id is EMBER_NONE for a line that is only there for its context. */
static void
add_row(Listing *listing, guint32 id, const EmberPosition *position, const char *bytes,
        const char *text)
{
  const EmberAnnotationEntry *entry =
      id != EMBER_NONE ? get_entry(listing, id) : &(EmberAnnotationEntry){ 0 };
  const EmberEvent *event = listing->snapshot->event;
  const gboolean has_cost = entry->self != 0 || entry->inclusive != 0 || entry->n_calls > 0;
  g_autofree char *address = format_address(position->address);
  g_autofree char *position_text =
      listing->detail == EMBER_DETAIL_LINE ? NULL : format_position(position);
  const EmberValue row[N_COLUMNS] = {
    [SELF] = ember_value_if(has_cost, ember_value_cost(entry->self, event)),
    [INCLUSIVE] = ember_value_if(has_cost, ember_value_cost(entry->inclusive, event)),
    [FILE_NAME] = ember_value_text(position->file),
    [LINE] =
        ember_value_if(position->line != 0 || !listing->for_people, ember_value_id(position->line)),
    [ADDRESS] = ember_value_text(address),
    [POSITION] = ember_value_text(position_text),
    [BYTES] = ember_value_text(bytes),
    [TEXT] = ember_value_text(text),
  };

  if (listing->rows_left == 0 || (!has_cost && !listing->for_people))
    return;
  listing->rows_left--;
  ember_report_add_row(listing->report, row);
  if (listing->for_people && id != EMBER_NONE)
    add_remarks(listing, id);
}

static void
add_line(Listing *listing, guint32 id, EmberPosition position, const EmberSourceFile *source)
{
  const EmberText line = ember_source_file_get_line(source, position.line);
  g_autoptr(GString) text = g_string_new_len(line.data, (gssize) line.length);
  g_autofree char *tab = g_strnfill(TAB_WIDTH, ' ');

  if (listing->for_people) {
    g_string_replace(text, "\t", tab, 0);
    if (position.line == 0)
      g_string_assign(text, _("(no line recorded)"));
  }
  add_row(listing, id, &position, NULL, source != NULL || text->len > 0 ? text->str : NULL);
}

/* Adds the lines from @from to before @to that are within reach of a cost, and marks the gap. */
static void
add_context(Listing *listing, const EmberAnnotatedFile *file, const EmberSourceFile *source,
            guint32 from, guint32 to)
{
  const guint32 reach = MAX(context, 0);
  const gboolean is_first = from == 0;
  const gboolean is_last = to == G_MAXUINT32;
  gboolean is_marked = is_first || is_last;

  if (source == NULL || !listing->for_people)
    return;
  for (guint32 line = from + 1; line < to && line <= source->n_lines; line++) {
    if ((!is_first && line - from <= reach) || (!is_last && to - line <= reach)) {
      add_line(listing, EMBER_NONE, (EmberPosition){ file->path, line }, source);
    } else if (!is_marked && listing->rows_left > 0) {
      add_remark(listing, ember_value_null(), g_strdup("⋮"));
      is_marked = TRUE;
    }
  }
}

static void
warn_of_unread_file(const GError *error)
{
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    ember_cli_warn(_("%s Try --source-dir, --path-map or --symbols."), error->message);
  else
    ember_cli_warn("%s", error->message);
}

static void
add_file(Listing *listing, const EmberAnnotatedFile *file, const EmberFileFinder *finder)
{
  const gboolean has_lines =
      listing->entries[file->first_entry + file->n_entries - 1].position.line != 0;
  /* Without lines, as in minified code, people still see where the function begins. */
  const guint32 start = !has_lines && listing->for_people &&
                                file->path == listing->function->file &&
                                ember_file_finder_get_text(finder, file->path) != NULL
                            ? listing->function->line
                            : 0;
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSourceFile) source =
      has_lines || start != 0 ? ember_source_file_load(finder, file->path, &error) : NULL;
  guint32 previous = 0;

  /* Programs mostly want the figures alone. */
  if (error != NULL &&
      (listing->for_people || !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)))
    warn_of_unread_file(error);
  if (source != NULL && source->newer)
    ember_cli_warn(_("%s is newer than the profile, so its lines may have moved."), source->path);

  for (guint32 id = file->first_entry; id < file->first_entry + file->n_entries; id++) {
    add_context(listing, file, source, previous, listing->entries[id].position.line);
    add_line(listing, id, listing->entries[id].position, source);
    previous = listing->entries[id].position.line;
  }
  if (start != 0 && source != NULL) {
    add_line(listing, EMBER_NONE, (EmberPosition){ file->path, start }, source);
    previous = start;
  }
  if (previous != 0)
    add_context(listing, file, source, previous, G_MAXUINT32);
}

static void
add_lines(Listing *listing, const EmberAnnotation *annotation, const EmberFileFinder *finder)
{
  listing->function = &listing->snapshot->profile->functions[annotation->function];
  if (!listing->for_people)
    ember_report_begin_table(listing->report, "lines", NULL, line_columns, N_COLUMNS);
  for (guint32 i = 0; i < annotation->n_files && listing->rows_left > 0; i++) {
    const EmberAnnotatedFile *file = &annotation->files[i];

    if (listing->for_people)
      ember_report_begin_table(listing->report, NULL, *file->path != '\0' ? file->path : NULL,
                               line_columns, N_COLUMNS);
    add_file(listing, file, finder);
    if (listing->for_people)
      ember_report_end_table(listing->report);
  }
  if (!listing->for_people)
    ember_report_end_table(listing->report);
}

static void
add_instructions(Listing *listing, const EmberDisassembly *disassembly)
{
  ember_report_begin_table(listing->report, "instructions", NULL, instruction_columns, N_COLUMNS);
  for (guint32 id = 0; id < disassembly->n_instructions; id++) {
    const EmberInstruction *instruction = &disassembly->instructions[id];
    const gboolean is_read = instruction->size > 0;

    add_row(listing, id, &instruction->entry.position, is_read ? instruction->bytes : NULL,
            is_read ? instruction->text : NULL);
  }
  ember_report_end_table(listing->report);
}

static void
add_call_table(const Listing *listing)
{
  static const EmberReportColumn columns[] = {
    { "file" }, { "line" }, { "address" }, { "name" }, { "cost" }, { "calls" }, { "recursive" },
  };
  const EmberSnapshot *snapshot = listing->snapshot;

  ember_report_begin_table(listing->report, "calls", NULL, columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < listing->n_entries; id++) {
    const EmberAnnotationEntry *entry = get_entry(listing, id);
    g_autofree char *address = format_address(entry->position.address);

    for (guint32 i = 0; i < entry->n_calls; i++) {
      const EmberCallSite *call = &entry->calls[i];
      const EmberValue row[] = {
        ember_value_text(entry->position.file),
        ember_value_id(entry->position.line),
        ember_value_text(address),
        ember_value_text(ember_report_get_name(listing->report,
                                               snapshot->profile->functions[call->callee].name)),
        ember_value_cost(call->cost, snapshot->event),
        ember_value_if(ember_snapshot_knows_calls(snapshot, call->count),
                       ember_value_count(call->count)),
        ember_value_boolean(call->recursive),
      };

      ember_report_add_row(listing->report, row);
    }
  }
  ember_report_end_table(listing->report);
}

static void
add_jump_table(const Listing *listing)
{
  static const EmberReportColumn columns[] = {
    { "from.file" }, { "from.line" },  { "from.address" }, { "to.file" },
    { "to.line" },   { "to.address" }, { "taken" },        { "executed" },
  };

  ember_report_begin_table(listing->report, "jumps", NULL, columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < listing->n_jumps; id++) {
    const EmberJump *jump = &listing->jumps[id];
    const EmberPosition *position = &get_entry(listing, jump->entry)->position;
    g_autofree char *from = format_address(position->address);
    g_autofree char *to = format_address(from != NULL ? jump->target.address : 0);
    const EmberValue row[] = {
      ember_value_text(position->file),
      ember_value_id(position->line),
      ember_value_text(from),
      ember_value_text(jump->target.file),
      ember_value_id(jump->target.line),
      ember_value_text(to),
      ember_value_count(jump->taken),
      ember_value_count(jump->executed),
    };

    ember_report_add_row(listing->report, row);
  }
  ember_report_end_table(listing->report);
}

static void
add_fields(EmberReport *report, const EmberAnnotation *annotation)
{
  const EmberSnapshot *snapshot = annotation->snapshot;
  const EmberCosts *costs = &snapshot->costs[annotation->function];

  ember_report_add_field(report, "function", _("Function"),
                         ember_value_text(ember_report_get_name(
                             report, snapshot->profile->functions[annotation->function].name)));
  ember_report_add_field(report, "event", _("Event"), ember_value_text(snapshot->event->name));
  ember_report_add_field(report, "unit", NULL, ember_value_text(snapshot->event->unit));
  ember_report_add_field(report, "total", NULL, ember_value_cost(snapshot->total, snapshot->event));
  ember_report_add_field(report, "self", _("Self"), ember_value_cost(costs->self, snapshot->event));
  ember_report_add_field(report, "inclusive", _("Inclusive"),
                         ember_value_cost(costs->inclusive, snapshot->event));
  ember_report_add_field(report, "estimated", NULL, ember_value_boolean(annotation->estimated));
  if (annotation->estimated)
    ember_report_add_note(report, _("How the cost is spread within the function is estimated."));
}

/* The costs are worth printing without their instructions, so a failure is only a warning. */
static EmberDisassembly *
disassemble(const EmberAnnotation *annotation, const EmberFileFinder *finder)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberObjdump) objdump = ember_objdump_new();
  EmberDisassembly *disassembly;

  if (!ember_annotation_has_detail(annotation))
    return ember_disassembly_new_bare(annotation);
  disassembly = ember_disassembly_new_or_bare(
      annotation, finder, objdump, intel ? EMBER_SYNTAX_INTEL : EMBER_SYNTAX_ATT, NULL, &error);
  if (error != NULL)
    warn_of_unread_file(error);
  return disassembly;
}

static gboolean
report_annotation(EmberCli *cli, const EmberAnnotation *annotation, const EmberFileFinder *finder,
                  GError **error)
{
  g_autoptr(EmberDisassembly) disassembly = NULL;
  Listing listing = {
    .report = ember_cli_open_report(cli, error),
    .snapshot = annotation->snapshot,
    .detail = annotation->detail,
    .for_people = ember_report_format_is_for_people(cli->format),
    .rows_left = cli->limit,
    .entries = annotation->entries,
    .entry_size = sizeof(EmberAnnotationEntry),
    .n_entries = annotation->n_entries,
    .jumps = annotation->jumps,
    .n_jumps = annotation->n_jumps,
  };

  if (listing.report == NULL)
    return FALSE;
  add_fields(listing.report, annotation);
  if (annotation->detail == EMBER_DETAIL_INSTRUCTION) {
    disassembly = disassemble(annotation, finder);
    listing.entries = (const EmberAnnotationEntry *) disassembly->instructions;
    listing.entry_size = sizeof(EmberInstruction);
    listing.n_entries = disassembly->n_instructions;
    listing.jumps = disassembly->jumps;
    add_instructions(&listing, disassembly);
  } else {
    add_lines(&listing, annotation, finder);
  }
  if (cli->format == EMBER_REPORT_JSON) {
    add_call_table(&listing);
    add_jump_table(&listing);
  }
  return TRUE;
}

static gboolean
run(EmberCli *cli, GError **error)
{
  const EmberDetail detail = by_instruction || intel ? EMBER_DETAIL_INSTRUCTION : EMBER_DETAIL_LINE;
  g_autoptr(EmberSnapshotSet) snapshots = NULL;
  const EmberSnapshot *snapshot;
  g_autoptr(EmberAnnotation) annotation = NULL;
  g_autoptr(EmberFileFinder) finder = NULL;
  g_autoptr(GError) problem = NULL;
  guint32 function;

  if (detail == EMBER_DETAIL_INSTRUCTION && ember_analysis_compares(cli->analysis)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("Addresses differ between builds, so runs are compared by line, without --asm"));
    return FALSE;
  }
  snapshots = ember_cli_take_snapshots(cli, FALSE, error);
  if (snapshots == NULL)
    return FALSE;
  snapshot = snapshots->snapshot;
  function = ember_resolve_function(snapshot, snapshots->comparison, cli->function, error);
  if (function == EMBER_NONE)
    return FALSE;

  finder = ember_code_finder_new(snapshot->query, &cli->analysis->symbols);
  if (snapshots->comparison != NULL) {
    const EmberQuery *base = snapshots->comparison->sides[EMBER_SIDE_BASE].sum->query;
    g_autoptr(EmberFileFinder) base_finder = ember_code_finder_new(base, &cli->analysis->symbols);

    return ember_annotate_diff_write(cli, snapshots->comparison, function,
                                     (EmberFileFinder *[]){ base_finder, finder }, error);
  }
  annotation = detail == EMBER_DETAIL_LINE
                   ? ember_annotate_lines(snapshot, function, finder, NULL, &problem)
                   : ember_annotation_new(snapshot, function, detail);
  if (problem != NULL) {
    warn_of_unread_file(problem);
  } else if (!ember_annotation_has_detail(annotation)) {
    ember_cli_warn("%s",
                   detail == EMBER_DETAIL_LINE
                       ? _("The profile has no source lines for this function. Native code "
                           "has them if it is built with -g, and JavaScript if it is not minified.")
                       : _("The profile has no addresses for this function. Record it with "
                           "Callgrind’s --dump-instr=yes, or with perf."));
  }
  return report_annotation(cli, annotation, finder, error);
}

const EmberCommand ember_command_annotate = {
  .name = "annotate",
  .summary = N_("Show a function’s cost by source line or by instruction"),
  .examples = N_("Examples:\n"
                 "  emberscope-cli annotate main callgrind.out.1234\n"
                 "  emberscope-cli annotate parse before.callgrind --vs after.callgrind\n"
                 "  emberscope-cli annotate --asm --intel parse callgrind.out.1234\n"
                 "  emberscope-cli annotate --path-map /build/app=. parse cpu.pb.gz\n"),
  .options = options,
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_TAKES_FUNCTION | EMBER_COMMAND_COMPARES,
  .keep = EMBER_KEEP_POSITIONS,
  .run = run,
};
