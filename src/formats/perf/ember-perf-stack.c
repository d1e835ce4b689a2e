#include "ember-perf-stack.h"

#include "ember-limits.h"
#include "ember-memo.h"
#include "ember-trail.h"
#include "ember-words.h"

/* What a frame line says. Strings are interned. */
typedef struct {
  const char *name;
  const char *module;
  guint64 address;
  guint32 location; /* if it stands by itself: not inlined, and without a source line */
  guint32 entry;    /* of its function */
  guint8 inlined;
  guint8 has_host; /* the next frame came from the same line */
} Frame;

/* A frame in the sample at hand. */
typedef struct {
  guint32 frame;
  guint32 line;
  const char *file; /* NULL without a source line */
  gboolean inlined;
} Entry;

struct _EmberPerfStack {
  EmberBuilder *builder;
  EmberMemo frame_of_line;
  Frame *frames;
  guint32 n_frames;
  guint32 frames_capacity;
  gboolean has_modules;
  gboolean folds_inlined;

  Entry *entries;
  guint32 n_entries;
  guint32 entries_capacity;
  EmberTrail trail;
};

EmberPerfStack *
ember_perf_stack_new(EmberBuilder *builder, gboolean folds_inlined)
{
  EmberPerfStack *self = g_new0(EmberPerfStack, 1);

  self->builder = builder;
  self->folds_inlined = folds_inlined;
  return self;
}

void
ember_perf_stack_free(EmberPerfStack *self)
{
  ember_memo_clear(&self->frame_of_line);
  ember_trail_clear(&self->trail);
  g_free(self->frames);
  g_free(self->entries);
  g_free(self);
}

static EmberFunctionFlags
classify_module(EmberText module)
{
  static const char *const user_areas[] = { "[unknown]", "[vdso",  "[vsyscall]", "[vectors]",
                                            "[heap]",    "[stack", "[anon",      "[uprobes]" };
  const char *slash = memrchr(module.data, '/', module.length);
  const EmberText name =
      slash != NULL ? ember_text_between(slash + 1, module.data + module.length) : module;

  if ((ember_text_has_prefix(name, "perf-") && ember_text_has_suffix(name, ".map")) ||
      ember_text_has_prefix(name, "jitted-") || ember_text_has_prefix(module, "[JIT]"))
    return EMBER_FUNCTION_JIT;
  for (gsize i = 0; i < G_N_ELEMENTS(user_areas); i++) {
    if (ember_text_has_prefix(module, user_areas[i]))
      return 0;
  }
  if (ember_text_has_prefix(module, "[") || ember_text_has_prefix(name, "vmlinux") ||
      ember_text_has_suffix(name, ".ko") || ember_text_contains(name, ".ko."))
    return EMBER_FUNCTION_KERNEL;
  return 0;
}

/* Java's map files write an inlined method as "outer->inner". Takes the innermost off @symbol. */
static gboolean
take_inlined_method(EmberText *symbol, EmberText *method)
{
  for (gsize end = symbol->length - 1; end > 2; end--) {
    EmberText outer = { symbol->data, end };

    if (ember_text_strip_suffix(&outer, "->") && !ember_text_has_suffix(outer, "operator")) {
      *method = ember_text_drop(*symbol, end);
      *symbol = outer;
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
may_hold_inlined_methods(const EmberPerfFrame *frame)
{
  return ember_text_contains(frame->symbol, "->") && !ember_text_contains(frame->symbol, " ") &&
         !ember_text_has_prefix(frame->symbol, "RegExp") &&
         classify_module(frame->module) == EMBER_FUNCTION_JIT;
}

static void
add_frame(EmberPerfStack *self, const EmberPerfFrame *parsed, EmberText name, gboolean has_host)
{
  EMBER_RESERVE(self->frames, self->n_frames, self->frames_capacity);
  self->frames[self->n_frames++] = (Frame){
    .name = ember_builder_intern(self->builder, name),
    .module = ember_builder_intern(self->builder, parsed->module),
    .address = parsed->address,
    .location = EMBER_NONE,
    .entry = (guint32) parsed->symbol_address,
    .inlined = parsed->inlined || has_host,
    .has_host = has_host,
  };
}

/* Returns the first of the frames in @line, or EMBER_NONE. */
static guint32
learn_line(EmberPerfStack *self, EmberText line)
{
  const guint32 first = self->n_frames;
  char hex[sizeof "0x0123456789abcdef"];
  EmberPerfFrame parsed;
  EmberText method;

  if (!ember_perf_parse_frame(line, &parsed))
    return EMBER_NONE;
  self->has_modules |= parsed.module.length > 0;
  if (parsed.symbol.length == 0) {
    g_snprintf(hex, sizeof hex, "0x%" G_GINT64_MODIFIER "x", parsed.address);
    parsed.symbol = ember_text(hex);
  }
  if (may_hold_inlined_methods(&parsed)) {
    while (take_inlined_method(&parsed.symbol, &method))
      add_frame(self, &parsed, method, TRUE);
  }
  add_frame(self, &parsed, parsed.symbol, FALSE);
  return first;
}

gboolean
ember_perf_stack_push(EmberPerfStack *self, EmberText line)
{
  guint32 *known = ember_memo_lookup(&self->frame_of_line, line);
  guint32 frame;

  if (G_UNLIKELY(*known == EMBER_NONE) && (*known = learn_line(self, line)) == EMBER_NONE)
    return FALSE;
  if (!ember_builder_has_room(self->builder, self->n_entries, &ember_limit_depth))
    return TRUE;
  frame = *known;
  do {
    EMBER_RESERVE(self->entries, self->n_entries, self->entries_capacity);
    self->entries[self->n_entries++] =
        (Entry){ .frame = frame, .inlined = self->frames[frame].inlined };
  } while (self->frames[frame++].has_host);
  return TRUE;
}

void
ember_perf_stack_set_source(EmberPerfStack *self, const EmberPerfSource *source)
{
  Entry *entry = &self->entries[self->n_entries - 1];

  entry->inlined |= source->inlined;
  if (source->line != 0) {
    entry->file = ember_builder_intern(self->builder, source->file);
    entry->line = source->line;
    ember_builder_get_profile(self->builder)->features |= EMBER_HAS_RETURN_LINES;
  }
}

gboolean
ember_perf_stack_is_empty(const EmberPerfStack *self)
{
  return self->n_entries == 0;
}

gboolean
ember_perf_stack_ends_short(const EmberPerfStack *self)
{
  const Entry *last = &self->entries[self->n_entries - 1];

  return self->has_modules && !last->inlined && self->frames[last->frame].module[0] == '\0';
}

static guint32
add_location(EmberPerfStack *self, const Entry *entry, const char *module)
{
  const Frame *frame = &self->frames[entry->frame];
  const EmberFunctionInfo function = {
    .name = frame->name,
    .file = ember_builder_intern(self->builder, EMBER_TEXT("")),
    .object = module,
    .flags = classify_module(ember_text(module)) | (entry->inlined ? EMBER_FUNCTION_INLINED : 0),
    .entry = entry->inlined ? 0 : frame->entry,
  };

  return ember_builder_add_location_at(
      self->builder, ember_builder_add_interned_function(self->builder, &function),
      ember_text(entry->file), entry->line, frame->address);
}

guint32
ember_perf_stack_take_node(EmberPerfStack *self)
{
  const Frame *host = NULL;

  ember_trail_restart(&self->trail);
  for (; self->n_entries > 0; self->n_entries--) {
    const Entry *entry = &self->entries[self->n_entries - 1];
    Frame *frame = &self->frames[entry->frame];
    guint32 location;

    /* perf prints no module for an inlined frame, but its host has the same address. */
    if (!entry->inlined || host == NULL || host->address != frame->address)
      host = frame;
    else if (self->folds_inlined)
      continue;
    if (entry->inlined || entry->file != NULL)
      location = add_location(self, entry, host->module);
    else if ((location = frame->location) == EMBER_NONE)
      location = frame->location = add_location(self, entry, frame->module);
    ember_trail_step(&self->trail, self->builder, location);
  }
  return ember_trail_get_node(&self->trail);
}

void
ember_perf_stack_discard(EmberPerfStack *self)
{
  self->n_entries = 0;
}
