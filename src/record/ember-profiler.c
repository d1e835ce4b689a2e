#include "ember-profiler.h"

G_DEFINE_ENUM_TYPE(EmberUnwinding, ember_unwinding,
                   G_DEFINE_ENUM_VALUE(EMBER_UNWIND_FRAME_POINTERS, "fp"),
                   G_DEFINE_ENUM_VALUE(EMBER_UNWIND_DWARF, "dwarf"),
                   G_DEFINE_ENUM_VALUE(EMBER_UNWIND_DWARF_DEEP, "deep"))

const EmberProfiler *const ember_profilers[] = {
  &ember_profiler_callgrind,
  &ember_profiler_perf,
  &ember_profiler_node,
  &ember_profiler_cprofile,
  &ember_profiler_java,
  &ember_profiler_heaptrack,
  NULL,
};

const EmberProfiler *
ember_profiler_find(const char *id)
{
  for (const EmberProfiler *const *each = ember_profilers; *each != NULL; each++) {
    if (g_ascii_strcasecmp((*each)->id, id) == 0)
      return *each;
  }
  return NULL;
}

const EmberProfiler *
ember_profiler_choose(const char *program)
{
  g_autofree char *name = g_filename_display_basename(program);

  for (const EmberProfiler *const *each = ember_profilers; *each != NULL; each++) {
    if ((*each)->programs != NULL && g_regex_match_simple((*each)->programs, name, 0, 0))
      return *each;
  }
  return !ember_profiler_is_installed(&ember_profiler_perf) &&
                 ember_profiler_is_installed(&ember_profiler_callgrind)
             ? &ember_profiler_callgrind
             : &ember_profiler_perf;
}

gboolean
ember_profiler_is_installed(const EmberProfiler *self)
{
  g_autofree char *path = self->tool != NULL ? ember_tool_find(self->tool, NULL) : NULL;

  return self->tool == NULL || path != NULL;
}

void
ember_record_options_copy(EmberRecordOptions *copy, const EmberRecordOptions *self)
{
  *copy = *self;
  copy->command = g_strdupv(self->command);
  copy->folder = g_strdup(self->folder);
  copy->events = g_strdup(self->events);
  copy->arguments = g_strdupv(self->arguments);
}

void
ember_record_options_clear(EmberRecordOptions *self)
{
  g_clear_pointer(&self->command, g_strfreev);
  g_clear_pointer(&self->folder, g_free);
  g_clear_pointer(&self->events, g_free);
  g_clear_pointer(&self->arguments, g_strfreev);
}
