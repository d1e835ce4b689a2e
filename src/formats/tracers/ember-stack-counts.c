#include "ember-stack-counts.h"

#include "ember-decimal.h"
#include "ember-limits.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* Headings and warnings of the tracer itself. */
#define MAX_HEADING_LINES 5U

void
ember_stack_counts_init(EmberStackCounts *self, EmberReader *reader,
                        EmberPrintedFrame (*parse)(EmberText line))
{
  *self = (EmberStackCounts){
    .reader = reader,
    .parse = parse,
    .runs = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .locations = g_array_new(FALSE, FALSE, sizeof(guint32)),
  };
}

void
ember_stack_counts_clear(EmberStackCounts *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS(self->memos); i++)
    ember_memo_clear(&self->memos[i]);
  g_array_unref(self->runs);
  g_array_unref(self->locations);
  ember_trail_clear(&self->trail);
}

static void
add_location(EmberStackCounts *self, EmberPrintedFrame frame)
{
  EmberBuilder *builder = self->reader->builder;
  char address[sizeof "0x0123456789abcdef"];

  if ((frame.function.flags & EMBER_FUNCTION_INLINED) &&
      self->reader->options->symbols.fold_inlined)
    return;
  if (frame.function.name.length == 0 && frame.address != 0) {
    g_snprintf(address, sizeof address, "0x%" G_GINT64_MODIFIER "x", frame.address);
    frame.function.name = ember_text(address);
    frame.function.flags |= EMBER_FUNCTION_UNNAMED;
  }
  /* An object of their own keeps them from adding to the costs of the thread that waited. */
  if (self->is_waker) {
    frame.function.object = EMBER_TEXT("[waker]");
    frame.function.flags |= EMBER_FUNCTION_WAKER;
  }
  if (frame.line != 0)
    ember_builder_get_profile(builder)->features |= EMBER_HAS_RETURN_LINES;

  const guint32 location = ember_builder_add_location_at(
      builder, ember_builder_add_function(builder, &frame.function), EMBER_TEXT(""), frame.line, 0);

  g_array_append_val(self->runs, location);
}

/* Java's map files write an inlined method as "outer->inner". */
static gboolean
holds_inlined_methods(EmberText name)
{
  return ember_text_contains(name, "->") && !ember_text_contains(name, " ") &&
         !ember_text_contains(name, "operator->");
}

static guint32
add_run(EmberStackCounts *self, EmberText line)
{
  EmberPrintedFrame frame = self->parse(line);
  EmberText *name = &frame.function.name;
  const guint32 place = self->runs->len;

  g_array_set_size(self->runs, place + 1);
  for (gsize at = holds_inlined_methods(*name) ? name->length - 1 : 0; at > 1; at--) {
    if (at + 1 < name->length && name->data[at - 1] == '-' && name->data[at] == '>') {
      EmberPrintedFrame inner = frame;

      inner.function.name = ember_text_drop(*name, at + 1);
      inner.function.flags |= EMBER_FUNCTION_INLINED;
      add_location(self, inner);
      name->length = at - 1;
    }
  }
  add_location(self, frame);
  g_array_index(self->runs, guint32, place) = self->runs->len - place - 1;
  self->reader->held += (self->runs->len - place) * sizeof(guint32);
  return place;
}

void
ember_stack_counts_push(EmberStackCounts *self, EmberText line)
{
  guint32 *place = ember_memo_lookup(&self->memos[self->is_waker], line);

  if (*place == EMBER_NONE)
    *place = add_run(self, line);

  const guint32 *run = &g_array_index(self->runs, guint32, *place);

  self->n_lines++;
  if (ember_builder_has_room(self->reader->builder, self->locations->len, &ember_limit_depth))
    g_array_append_vals(self->locations, run + 1, run[0]);
}

void
ember_stack_counts_split(EmberStackCounts *self)
{
  if (self->border == 0)
    self->border = self->locations->len;
}

/* Whether a stack whose outermost frame is the one at @index is the kernel's. */
static gboolean
is_kernel_entry(const EmberStackCounts *self, guint32 index)
{
  static const char *const linux_entries[] = {
    "entry_SYS", "asm_exc_", "asm_sysvec_", "asm_common_interrupt", "ret_from_", "el0t_", "el0_",
  };
  static const char *const kernels[] = { "unix", "genunix", "kernel", "mach_kernel", "vmlinux" };
  const EmberProfile *profile = ember_builder_get_profile(self->reader->builder);
  const EmberLocation *location =
      &profile->locations[g_array_index(self->locations, guint32, index)];
  const EmberFunctionInfo *function = &profile->functions[location->function];

  for (gsize i = 0; i < G_N_ELEMENTS(linux_entries); i++) {
    if (g_str_has_prefix(function->name, linux_entries[i]))
      return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++) {
    if (g_str_equal(function->object, kernels[i]))
      return TRUE;
  }
  return (function->flags & EMBER_FUNCTION_KERNEL) != 0;
}

/* Goes through the frames from just before @end down to @start. */
static void
step_in(EmberStackCounts *self, guint32 start, guint32 end)
{
  while (end-- > start)
    ember_trail_step(&self->trail, self->reader->builder,
                     g_array_index(self->locations, guint32, end));
}

static guint32
add_stack(EmberStackCounts *self)
{
  const guint32 length = self->locations->len;

  ember_trail_restart(&self->trail);
  /* A script may name the user's stack first. */
  if (self->border > 0 && self->border < length && is_kernel_entry(self, length - 1) &&
      !is_kernel_entry(self, self->border - 1)) {
    step_in(self, 0, self->border);
    step_in(self, self->border, length);
  } else {
    step_in(self, 0, length);
  }
  return ember_trail_get_node(&self->trail);
}

static void
end_record(EmberStackCounts *self)
{
  g_array_set_size(self->locations, 0);
  self->n_lines = self->border = 0;
  self->is_waker = FALSE;
}

void
ember_stack_counts_add(EmberStackCounts *self, guint32 part, guint32 event, EmberText count,
                       int power)
{
  gint64 costs[EMBER_MAX_EVENTS];

  memset(costs, 0, (event + 1) * sizeof *costs);
  if (!ember_decimal_parse(count, power, &costs[event]))
    ember_builder_fail_overflow(self->reader->builder);
  else if (costs[event] != 0)
    ember_builder_add_sample(self->reader->builder, &(EmberSample){ .part = part,
                                                                    .node = add_stack(self),
                                                                    .costs = costs,
                                                                    .n_costs = event + 1 });
  self->has_record = TRUE;
  end_record(self);
}

void
ember_stack_counts_drop(EmberStackCounts *self)
{
  if (self->n_lines > 0)
    ember_reader_warn(self->reader, _("skipped a stack that has no count"));
  self->reader->n_rejected_lines += self->n_lines;
  end_record(self);
}

void
ember_stack_counts_skip_line(EmberStackCounts *self)
{
  self->reader->n_rejected_lines++;
  if (self->has_record)
    ember_reader_advise(self->reader, _("skipped a line that belongs to no stack"));
}

gboolean
ember_is_printed_count(EmberText word)
{
  return ember_text_is_digits(ember_text_drop(word, ember_text_has_prefix(word, "-")));
}

gboolean
ember_sniff_indented_records(EmberText head,
                             gboolean (*ends_record)(EmberText before, EmberText count))
{
  EmberText before = { 0 };
  gboolean has_record = FALSE;
  guint n_indented = 0;
  guint n_others = 0;

  while (head.length > 0) {
    const EmberText line = ember_text_take_until(&head, '\n');
    const EmberText words = ember_text_trim(line);

    if (words.length > 0 && words.data == line.data) {
      n_others++;
      before.length = 0;
    } else if (words.length > 0) {
      n_indented++;
      has_record = has_record || (before.length > 0 && ends_record(before, words));
      before = words;
    }
  }
  return has_record && n_others <= n_indented + MAX_HEADING_LINES;
}
