#include "ember-lacks.h"

#include <glib/gi18n.h>

/* So many functions are enough to tell a profile's language. */
#define MOST_EXAMINED 500U

typedef enum {
  ANY,
  NATIVE,
  VALGRIND,
  PERF,
  HEAP,
  TRACE,
  PYTHON,
  JAVASCRIPT,
  JVM,
  GO,
  RUBY,
  PHP,
  DART,
  N_ORIGINS
} Origin;

#define PY_SPY "py-spy record -f speedscope -o run.json -- python3 app.py"
#define PERF_RECORD "perf record -g ./program"

/* The first row that fits is taken. */
static const struct {
  EmberLack lack;
  Origin origin;
  const char *text;
  const char *command;
} advice[] = {
  { EMBER_LACKS_LINES, TRACE,
    N_("A trace has the calls that the program reported, and no lines. The timeline shows each "
       "call.") },
  { EMBER_LACKS_LINES, PYTHON, N_("py-spy records lines, and this format keeps them:"), PY_SPY },
  { EMBER_LACKS_LINES, JAVASCRIPT, N_("The profiler of Node.js records lines:"),
    "node --cpu-prof app.js" },
  { EMBER_LACKS_LINES, JVM, N_("Java Flight Recorder records lines:"),
    "java -XX:StartFlightRecording=filename=run.jfr Main" },
  { EMBER_LACKS_LINES, GO, N_("The profiles of Go have lines:"), "go test -cpuprofile cpu.pprof" },
  { EMBER_LACKS_LINES, RUBY, N_("Open a recording of StackProf or ruby-prof, which have lines.") },
  { EMBER_LACKS_LINES, PHP, N_("Xdebug records lines:"), "php -d xdebug.mode=profile script.php" },
  { EMBER_LACKS_LINES, DART, N_("This Dart profile names functions, and no lines.") },
  { EMBER_LACKS_LINES, HEAP, N_("Build the program with -g, and record it again.") },
  { EMBER_LACKS_LINES, VALGRIND, N_("Build the program with -g, and record it again:"),
    "valgrind --tool=callgrind ./program" },
  { EMBER_LACKS_LINES, PERF, N_("Build the program with -g, and open perf.data itself:"),
    PERF_RECORD },
  { EMBER_LACKS_LINES, ANY,
    N_("This file has only the names of functions. If it was converted, open the profiler’s own "
       "recording.") },

  { EMBER_LACKS_FUNCTION_LINES, NATIVE,
    N_("Its code has no debug information. Build it with -g, or install the debug symbols of its "
       "library, and record again.") },
  { EMBER_LACKS_FUNCTION_LINES, ANY,
    N_("The profiler recorded none, as for what is built into the runtime. Select a caller to see "
       "the line that calls it.") },

  { EMBER_LACKS_ADDRESSES, VALGRIND, N_("To see the cost of each instruction, record like this:"),
    "valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes ./program" },
  { EMBER_LACKS_ADDRESSES, HEAP,
    N_("It says which calls allocated memory, and not which instructions ran.") },
  { EMBER_LACKS_ADDRESSES, TRACE,
    N_("A trace has the calls that the program reported, and no instructions. The timeline shows "
       "each call.") },
  { EMBER_LACKS_ADDRESSES, NATIVE,
    N_("To see the cost of each instruction, record like this and open perf.data:"), PERF_RECORD },
  { EMBER_LACKS_ADDRESSES, ANY,
    N_("This code runs in an interpreter or a virtual machine, and its profiler records no "
       "instructions.") },

  { EMBER_LACKS_TIMES, PYTHON,
    N_("It says what each function cost, but not when. This records both:"),
    "pyinstrument -o run.pyisession app.py" },
  { EMBER_LACKS_TIMES, JAVASCRIPT,
    N_("It says what each function cost, but not when. This records both:"),
    "node --cpu-prof app.js" },
  { EMBER_LACKS_TIMES, JVM, N_("It says what each function cost, but not when. This records both:"),
    "java -XX:StartFlightRecording=filename=run.jfr Main" },
  { EMBER_LACKS_TIMES, HEAP,
    N_("It says what each function cost, but not when. This records both:"),
    "heaptrack ./program" },
  { EMBER_LACKS_TIMES, NATIVE,
    N_("It says what each function cost, but not when. This records both:"), PERF_RECORD },
  { EMBER_LACKS_TIMES, ANY, N_("It says what each function cost, but not when.") },
};

static gboolean
names_file(const char *text, const char *extension)
{
  const char *found = strstr(text, extension);

  return found != NULL && strchr(":)", found[strlen(extension)]) != NULL;
}

/* The language of a fifth of its functions, or NATIVE. Many put their file into their name. */
static Origin
find_language(const EmberProfile *profile)
{
  static const struct {
    const char *extension;
    Origin origin;
  } languages[] = {
    { ".py", PYTHON }, { ".js", JAVASCRIPT }, { ".mjs", JAVASCRIPT }, { ".ts", JAVASCRIPT },
    { ".java", JVM },  { ".kt", JVM },        { ".go", GO },          { ".rb", RUBY },
    { ".php", PHP },   { ".dart", DART },
  };
  const guint32 step = profile->n_functions / MOST_EXAMINED + 1;
  guint counts[N_ORIGINS] = { [NATIVE] = profile->n_functions / step / 5 };
  Origin most = NATIVE;

  for (guint32 id = 0; id < profile->n_functions; id += step) {
    const EmberFunctionInfo *function = &profile->functions[id];

    counts[JVM] +=
        g_str_has_prefix(function->name, "java/") || g_str_has_prefix(function->name, "java.");
    for (gsize i = 0; i < G_N_ELEMENTS(languages); i++) {
      counts[languages[i].origin] += names_file(function->file, languages[i].extension) ||
                                     names_file(function->name, languages[i].extension);
    }
  }
  for (Origin origin = PYTHON; origin < N_ORIGINS; origin++)
    most = counts[origin] > counts[most] ? origin : most;
  return most;
}

static Origin
find_origin(const EmberProfile *profile)
{
  static const struct {
    const char *format;
    Origin origin;
    gboolean has_any_language;
  } formats[] = {
    { "dftracer", TRACE },
    { "trace-event", TRACE, TRUE },
    { "perfetto", TRACE, TRUE },
    { "heaptrack", HEAP },
    { "massif", HEAP },
    { "dhat", HEAP },
    { "pstats", PYTHON },
    { "pyinstrument", PYTHON },
    { "austin", PYTHON },
    { "v8", JAVASCRIPT },
    { "jfr", JVM },
    { "dart", DART },
    { "stackprof", RUBY },
    { "perf", PERF, TRUE },
    { "callgrind", VALGRIND, TRUE },
  };
  const Origin language = find_language(profile);

  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
    if (g_str_equal(profile->format, formats[i].format) &&
        (language == NATIVE || !formats[i].has_any_language))
      return formats[i].origin;
  }
  return language;
}

static gboolean
fits(Origin row, Origin origin)
{
  const gboolean is_native = origin == VALGRIND || origin == PERF || origin == HEAP || origin == GO;

  return row == origin || row == ANY || (row == NATIVE && is_native);
}

EmberLackAdvice
ember_lack_advise(const EmberProfile *profile, EmberLack lack)
{
  const Origin origin = find_origin(profile);
  gsize row = 0;

  while (advice[row].lack != lack || !fits(advice[row].origin, origin))
    row++;
  return (EmberLackAdvice){ _(advice[row].text), advice[row].command };
}
