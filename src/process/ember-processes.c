#include "ember-processes.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <time.h>
#include <unistd.h>

#define KERNEL_THREAD_FLAG 0x00200000

/* The fields of /proc/PID/stat that follow the name: see proc(5). */
enum {
  FIELD_STATE = 0,
  FIELD_FLAGS = 6,
  FIELD_THREADS = 17,
  FIELD_START_TIME = 19,
};

typedef struct {
  EmberProcess process;
  guint64 start_time;
} Entry;

/* The next process in @proc, or 0. */
static GPid
next_pid(GDir *proc)
{
  const char *name;
  guint64 pid;

  while (proc != NULL && (name = g_dir_read_name(proc)) != NULL) {
    if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &pid, NULL))
      return (GPid) pid;
  }
  return 0;
}

/* Returns FALSE unless @pid is running. */
static gboolean
read_entry(GPid pid, Entry *entry)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
  g_autofree char *text = NULL;
  g_auto(GStrv) fields = NULL;
  const char *open;
  const char *close;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return FALSE;
  /* The name may hold brackets and spaces itself. */
  open = strchr(text, '(');
  close = strrchr(text, ')');
  if (open == NULL || close == NULL || close[1] != ' ')
    return FALSE;
  fields = g_strsplit(close + 2, " ", -1);
  if (g_strv_length(fields) <= FIELD_START_TIME ||
      (g_ascii_strtoull(fields[FIELD_FLAGS], NULL, 10) & KERNEL_THREAD_FLAG))
    return FALSE;
  /* A process whose first thread has ended shows as a zombie while the others run. */
  if (fields[FIELD_STATE][0] == 'Z' && g_ascii_strtoull(fields[FIELD_THREADS], NULL, 10) <= 1)
    return FALSE;
  entry->process = (EmberProcess){ pid, g_utf8_make_valid(open + 1, close - open - 1) };
  entry->start_time = g_ascii_strtoull(fields[FIELD_START_TIME], NULL, 10);
  return TRUE;
}

static gboolean
is_own(GPid pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d", pid);
  const char *sudo_user = getuid() == 0 ? g_getenv("SUDO_UID") : NULL;
  GStatBuf status;

  return g_stat(path, &status) == 0 &&
         (status.st_uid == getuid() ||
          (sudo_user != NULL && status.st_uid == g_ascii_strtoull(sudo_user, NULL, 10)));
}

GArray *
ember_processes_list_session(GPid session)
{
  g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
  GArray *members = g_array_new(FALSE, FALSE, sizeof(GPid));

  for (GPid pid; (pid = next_pid(proc)) != 0;) {
    Entry entry;

    if (getsid(pid) == session && read_entry(pid, &entry)) {
      g_array_append_val(members, pid);
      g_free(entry.process.name);
    }
  }
  return members;
}

static int
compare_latest_first(gconstpointer left, gconstpointer right)
{
  return EMBER_COMPARE(((const Entry *) right)->start_time, ((const Entry *) left)->start_time);
}

static void
clear_process(gpointer process)
{
  g_free(((EmberProcess *) process)->name);
}

GArray *
ember_processes_list_own(void)
{
  g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  GArray *processes = g_array_new(FALSE, FALSE, sizeof(EmberProcess));

  for (GPid pid; (pid = next_pid(proc)) != 0;) {
    Entry entry;

    if (pid != getpid() && is_own(pid) && read_entry(pid, &entry))
      g_array_append_val(entries, entry);
  }
  g_array_sort(entries, compare_latest_first);
  g_array_set_clear_func(processes, clear_process);
  for (guint i = 0; i < entries->len; i++)
    g_array_append_val(processes, g_array_index(entries, Entry, i).process);
  return processes;
}

char *
ember_processes_name_own(GPid pid, GError **error)
{
  Entry entry;

  if (!read_entry(pid, &entry)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No process %d is running."), pid);
    return NULL;
  }
  if (!is_own(pid)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                _("Process %d belongs to another user. Only your own can be recorded."), pid);
    g_clear_pointer(&entry.process.name, g_free);
  }
  return entry.process.name;
}

gint64
ember_processes_get_start_time(GPid pid)
{
  struct timespec uptime;
  Entry entry;

  if (!read_entry(pid, &entry))
    return G_MAXINT64;
  g_free(entry.process.name);
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return g_get_real_time() - uptime.tv_sec * G_USEC_PER_SEC - uptime.tv_nsec / 1000 +
         (gint64) entry.start_time * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK);
}
