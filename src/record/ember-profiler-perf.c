/* Recording with perf, which writes one file for all processes, and what the kernel lets it do. */
#include "ember-profiler.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The values of kernel.perf_event_paranoid that allow these to every user. */
#define PARANOID_FOR_USER_CODE 2
#define PARANOID_FOR_KERNEL_CODE 1

static const EmberTool perf = { "perf", "PERF", "perf" };

/* Each sample of a DWARF recording holds a copy of the stack. At perf's usual 4,000 samples a
 * second its buffers would overflow, so the larger the copy, the lower the default rate. */
static const struct {
  const char *argument;
  guint frequency;
} unwindings[] = {
  [EMBER_UNWIND_FRAME_POINTERS] = { "--call-graph=fp", 0 },
  [EMBER_UNWIND_DWARF] = { "--call-graph=dwarf,16384", 999 },
  [EMBER_UNWIND_DWARF_DEEP] = { "--call-graph=dwarf,65528", 249 },
};

/* The options of "perf record" that choose what is recorded, or where it goes. */
static const char *const reserved_options[] = { "all-cpus", "cpu", "uid",    "cgroup",
                                                "pid",      "tid", "output", NULL };
#define RESERVED_LETTERS "aCuGpto"
/* Its letters that take no value, after which another may follow in the same word. */
#define PLAIN_LETTERS "bBdgiNnPqRsTvW"

static gint64
read_kernel_setting(const char *name, gint64 otherwise)
{
  g_autofree char *path = g_build_filename("/proc/sys/kernel", name, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoll(text, NULL, 10) : otherwise;
}

/* Whether the kernel would let us sample @pid, or ourselves for 0. Nothing is sampled. */
static gboolean
may_sample(GPid pid, gboolean kernel_code)
{
  struct perf_event_attr attributes = {
    .size = sizeof attributes,
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_CPU_CLOCK,
    .disabled = TRUE,
    .exclude_kernel = !kernel_code,
    .exclude_hv = TRUE,
  };
  const long fd = syscall(SYS_perf_event_open, &attributes, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);

  if (fd < 0)
    return errno != EACCES && errno != EPERM && errno != ENOSYS;
  close((int) fd);
  return TRUE;
}

/* An administrator may have given perf itself the capability that we lack. */
static gboolean
may_sample_kernel(const char *program)
{
  return may_sample(0, TRUE) || getxattr(program, "security.capability", NULL, 0) > 0;
}

static gboolean
is_reserved(const char *argument)
{
  g_autofree char *name = NULL;

  if (argument[0] != '-')
    return FALSE;
  if (argument[1] != '-') {
    const char letter = argument[1 + strspn(argument + 1, PLAIN_LETTERS)];

    return letter != '\0' && strchr(RESERVED_LETTERS, letter) != NULL;
  }
  /* perf takes any beginning of an option's name for the option. */
  name = g_strndup(argument + 2, strcspn(argument + 2, "="));
  for (const char *const *option = reserved_options; *option != NULL; option++) {
    if (g_str_has_prefix(*option, name))
      return TRUE;
  }
  return FALSE;
}

static gboolean
check_options(const EmberRecordOptions *options, GError **error)
{
  const gint64 most = read_kernel_setting("perf_event_max_sample_rate", G_MAXUINT);

  for (GStrv argument = options->arguments; argument != NULL && *argument != NULL; argument++) {
    if (is_reserved(*argument)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("perf cannot be given “%s”: Emberscope records one command or one process of "
                    "yours, and chooses where perf writes."),
                  *argument);
      return FALSE;
    }
  }
  if (options->frequency > most) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                _("The kernel allows at most %u samples a second. Choose fewer, or raise the "
                  "setting kernel.perf_event_max_sample_rate."),
                (guint) most);
    return FALSE;
  }
  return TRUE;
}

static void
add_events(EmberLaunch *launch, const EmberRecordOptions *options, gboolean sees_kernel)
{
  /* Naming any event replaces the default one, and time off the CPU needs a clock beside it. */
  if (options->events != NULL || options->waits)
    g_strv_builder_add_many(launch->argv, "-e",
                            options->events != NULL ? options->events : "cpu-clock", NULL);
  if (!options->waits)
    return;
  g_strv_builder_add(launch->argv, "--switch-events");
  /* This event gives each wait its stack. It fires in the kernel. */
  if (sees_kernel) {
    g_strv_builder_add_many(launch->argv, "-e", "context-switches/period=1/", NULL);
  } else {
    g_autofree char *warning = g_strdup_printf(
        _("Waits are timed, but the kernel does not tell where they happen. “sudo sysctl "
          "kernel.perf_event_paranoid=%d” allows that."),
        PARANOID_FOR_KERNEL_CODE);

    g_strv_builder_add(launch->warnings, warning);
  }
}

static gboolean
prepare(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  const gboolean sees_kernel = may_sample_kernel(launch->program);
  const guint frequency =
      options->frequency > 0 ? options->frequency : unwindings[options->unwinding].frequency;
  g_autofree char *file = g_build_filename(launch->folder, "perf.data", NULL);
  g_autofree char *frequency_argument = g_strdup_printf("--freq=%u", frequency);
  g_autofree char *pid_argument = g_strdup_printf("--pid=%d", options->pid);

  if (!check_options(options, error))
    return FALSE;
  g_strv_builder_add_many(launch->argv, launch->program, "record", "-o", file,
                          unwindings[options->unwinding].argument, NULL);
  if (!sees_kernel)
    g_strv_builder_add(launch->argv, "--user-callchains");
  if (frequency > 0)
    g_strv_builder_add(launch->argv, frequency_argument);
  add_events(launch, options, sees_kernel);
  /* The process comes before the further arguments, lest the last of them take it for its value:
   * with nothing to record, perf records the whole system. */
  if (options->pid != 0)
    g_strv_builder_add(launch->argv, pid_argument);
  if (options->arguments != NULL)
    g_strv_builder_addv(launch->argv, (const char **) options->arguments);
  /* Watching for BPF programs would make perf wait up to a second at the end of each run. It comes
   * last so that an option which lacks its value does not take the "--". */
  g_strv_builder_add(launch->argv, "--no-bpf-event");
  if (options->pid == 0)
    g_strv_builder_add(launch->argv, "--");
  return TRUE;
}

static char *
explain(const EmberRecordOptions *options)
{
  const int paranoid = (int) read_kernel_setting("perf_event_paranoid", PARANOID_FOR_USER_CODE);

  if (!may_sample(0, FALSE) && paranoid > PARANOID_FOR_USER_CODE)
    return g_strdup_printf(_("The kernel does not let you sample, as kernel.perf_event_paranoid is "
                             "%d. “sudo sysctl kernel.perf_event_paranoid=%d” allows it for your "
                             "own programs. Callgrind needs no permission."),
                           paranoid, PARANOID_FOR_USER_CODE);
  if (!may_sample(0, FALSE))
    return g_strdup(_("The kernel refuses the call perf_event_open, as a container’s seccomp "
                      "filter makes it do. Start the container with “--cap-add PERFMON”. Callgrind "
                      "needs no permission."));
  if (options->pid != 0 && !may_sample(options->pid, FALSE))
    return g_strdup(_("The kernel does not let you attach to this process: it has privileges that "
                      "you lack, or has forbidden tracing. That needs CAP_PERFMON."));
  if (options->events != NULL && !may_sample(0, TRUE))
    return g_strdup_printf(_("Events in the kernel need “sudo sysctl "
                             "kernel.perf_event_paranoid=%d”, and tracepoints need -1 and access "
                             "to /sys/kernel/tracing. The setting is %d."),
                           PARANOID_FOR_KERNEL_CODE, paranoid);
  return NULL;
}

const EmberProfiler ember_profiler_perf = {
  .id = "perf",
  .title = N_("perf"),
  .summary = N_("Samples native code at full speed."),
  .suffix = ".perf.data",
  .tool = &perf,
  .takes = EMBER_TAKES_PID | EMBER_TAKES_UNWINDING | EMBER_TAKES_FREQUENCY | EMBER_TAKES_EVENTS |
           EMBER_TAKES_WAITS | EMBER_TAKES_ARGUMENTS,
  .prepare = prepare,
  .explain = explain,
};
