#include "ember-redaction.h"

#define BLANKS " \t\r\n"
/* What readers put between a process, a thread and a host in the name of a part. */
#define SEPARATOR " · "

typedef struct {
  char *program;
  GHashTable *names; /* a name of the profile -> its redacted form, if that differs */
  GHashTable *hosts; /* a host -> "Host 1" and so on */
} Redaction;

/* Moves @text past its next word, and returns that without its quotes. */
static EmberText
take_word(const char **text)
{
  const char *start = *text + strspn(*text, BLANKS);
  const char *closing = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;

  *text = closing != NULL ? closing + 1 : start + strcspn(start, BLANKS);
  return closing != NULL ? ember_text_between(start + 1, closing)
                         : ember_text_between(start, *text);
}

/* A script may be a URL, with a password before its host and a token after its path. */
static char *
name_file(EmberText word)
{
  g_autofree char *path = g_strndup(word.data, word.length);
  const char *name = path;

  path[strcspn(path, "?#;")] = '\0';
  for (const char *at = path; *at != '\0'; at++) {
    if (strchr("/\\@", *at) != NULL)
      name = at + 1;
  }
  return g_strndup(name, strcspn(name, BLANKS));
}

/* Moves @command past its program, and returns the name of that. */
static char *
take_program(const char **command)
{
  EmberText word = take_word(command);

  /* pyinstrument's label. */
  if (ember_text_is(word, "Program:"))
    word = take_word(command);
  /* Variables may be set in front of it. A value in quotes could go on anywhere. */
  while (memchr(word.data, '=', word.length) != NULL &&
         memchr(word.data, '?', word.length) == NULL) {
    if (memchr(word.data, '"', word.length) != NULL || memchr(word.data, '\'', word.length) != NULL)
      return g_strdup("");
    word = take_word(command);
  }
  return name_file(word);
}

char *
ember_command_get_program(const char *command)
{
  return take_program(&command);
}

char *
ember_profile_find_spaced_program(const EmberProfile *self)
{
  const char *command = self->command;

  while (g_str_has_prefix(command, "./") || g_str_has_prefix(command, "../"))
    command = strchr(command, '/') + 1;

  const gsize n_first = strcspn(command, " ");

  for (guint32 id = 0; command[n_first] != '\0' && id < self->n_functions; id++) {
    const char *object = self->functions[id].object;

    if (id > 0 && object == self->functions[id - 1].object)
      continue;
    /* The command starts with the object's path, or with its last folders and its name. */
    for (const char *tail = object; *tail != '\0'; tail++) {
      if ((tail != object && tail[-1] != '/') || !g_str_has_prefix(command, tail))
        continue;

      const gsize length = strlen(tail);

      if (length > n_first && (command[length] == ' ' || command[length] == '\0'))
        return g_strdup(ember_skip_folders(object));
    }
  }
  return NULL;
}

/* perf notes its own command line. Which of those words is the program, only its samples can tell
 * for certain. */
static char *
find_recorded_program(const EmberProfile *profile, const char *arguments)
{
  g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (id == 0 || profile->functions[id].object != profile->functions[id - 1].object)
      g_hash_table_add(objects, (gpointer) ember_skip_folders(profile->functions[id].object));
  }
  while (*arguments != '\0') {
    g_autofree char *name = name_file(take_word(&arguments));

    if (*name != '\0' && g_hash_table_contains(objects, name))
      return g_steal_pointer(&name);
  }
  return g_strdup("perf");
}

/* py-spy calls a process `process 12:"python app.py --flag"`, in frames and in threads. A
 * comparison drops the number. */
char *
ember_redact_process(const char *name)
{
  const char *command;

  if (g_ascii_strncasecmp(name, "process", strlen("process")) != 0)
    return NULL;
  command = name + strlen("process");
  command += strspn(command, " 0123456789");
  if (!g_str_has_prefix(command, ":\""))
    return NULL;
  command += strlen(":\"");

  const int n_kept = (int) (command - name);
  g_autofree char *program = take_program(&command);

  program[strcspn(program, "\"")] = '\0';
  return g_strdup_printf("%.*s%s\"", n_kept, name, program);
}

/* Whether @text starts with a path and goes on, or has a word like -x or --flag. */
static gboolean
looks_like_command(const char *text)
{
  if (*text == '/' || g_str_has_prefix(text, "./") || g_str_has_prefix(text, "../"))
    return strchr(text, ' ') != NULL;
  for (const char *at = strstr(text, " -"); at != NULL; at = strstr(at + 1, " -")) {
    if (g_ascii_isalpha(at[at[2] == '-' ? 3 : 2]))
      return TRUE;
  }
  return FALSE;
}

/* Whether @word says what kind of part this is, as in "GPU Process" or "Rank 3". */
static gboolean
is_kind_of_part(const char *word)
{
  static const char *const kinds[] = {
    "content", "cpu",      "dump", "gpu",     "inspector", "main",   "part",   "path",   "process",
    "profile", "profiler", "rank", "samples", "stacks",    "stream", "thread", "worker", NULL,
  };
  g_autofree char *lower = g_ascii_strdown(word, -1);

  return g_strv_contains(kinds, g_strstrip(g_strdelimit(lower, "(),", ' ')));
}

static gboolean
is_id(const EmberPartInfo *part, const char *word, gboolean follows_kind)
{
  const gint64 number = g_ascii_strtoll(word, NULL, 10);

  if (*word == '(')
    return g_str_equal(word + 1 + strspn(word + 1, "0123456789/"), ")");
  return word[strspn(word, "0123456789,")] == '\0' &&
         (follows_kind || (number != 0 && (number == part->pid || number == part->thread)));
}

/* Keeps the program of @text, and of the other words only those that are known to be no secret. */
static char *
cut_command(const EmberPartInfo *part, const char *text)
{
  g_autofree char *program = take_program(&text);
  g_auto(GStrv) words = g_strsplit_set(text, BLANKS, -1);
  GString *kept = g_string_new(program);
  gboolean follows_kind = is_kind_of_part(program);

  for (GStrv word = words; *word != NULL; word++) {
    if (**word == '\0')
      continue;

    const gboolean is_kind = is_kind_of_part(*word);
    const gboolean stays = is_kind || is_id(part, *word, follows_kind);

    if (stays)
      g_string_append_printf(kept, " %s", *word);
    follows_kind = is_kind;
  }
  return g_string_free(kept, FALSE);
}

/* Whether the start of the name of @part could be that of a process, which producers take from its
 * command line. Nothing tells an argument from a plain word, so the name has to show that it is
 * something else: that of a further thread, a file or a label. */
static gboolean
may_name_process(const EmberProfile *profile, const EmberPartInfo *part)
{
  const char *name = part->name;

  if (strstr(name, SEPARATOR) != NULL)
    return TRUE;
  if (part->thread != 0 && part->thread != part->pid)
    return FALSE;
  if (part->program[0] != '\0' && g_str_has_prefix(name, part->program))
    return FALSE;
  if (g_str_has_prefix(name, "Process "))
    name += strlen("Process ") + strspn(name + strlen("Process "), "0123456789 ");
  return !g_str_has_prefix(name, "Thread") &&
         !g_str_equal(part->name, ember_skip_folders(part->path)) &&
         !(part->pid == 0 && g_str_equal(profile->format, "pprof"));
}

/* @arguments are those of the profile's own command, with the blank before them. */
static char *
redact_part(const EmberProfile *profile, const EmberPartInfo *part, const char *arguments)
{
  g_auto(GStrv) pieces = g_strsplit(part->name, SEPARATOR, -1);

  for (GStrv piece = pieces; *piece != NULL; piece++) {
    const char *text = *piece;
    char *redacted = ember_redact_process(text);

    if (redacted == NULL &&
        ((piece == pieces && strpbrk(text, BLANKS) != NULL && may_name_process(profile, part)) ||
         looks_like_command(text) || (*arguments != '\0' && strstr(text, arguments) != NULL)))
      redacted = cut_command(part, text);
    if (redacted != NULL) {
      g_free(*piece);
      *piece = redacted;
    }
  }
  return g_strjoinv(SEPARATOR, pieces);
}

/* Takes @redacted, which may be NULL. */
static void
add_name(Redaction *self, const char *name, char *redacted)
{
  if (redacted != NULL && !g_str_equal(name, redacted))
    g_hash_table_insert(self->names, (gpointer) name, redacted);
  else
    g_free(redacted);
}

/* The names of the process and the thread of @part, each as if it were that of the part. */
static void
add_owners(Redaction *self, const EmberProfile *profile, const EmberPartInfo *part,
           const char *arguments)
{
  EmberPartInfo owner = *part;

  owner.name = part->thread_name;
  add_name(self, owner.name, redact_part(profile, &owner, arguments));
  owner.name = part->process_name;
  owner.thread = 0;
  owner.program = "";
  add_name(self, owner.name, redact_part(profile, &owner, arguments));
  if (!g_hash_table_contains(self->hosts, part->host))
    g_hash_table_insert(self->hosts, (gpointer) part->host,
                        g_strdup_printf("Host %u", g_hash_table_size(self->hosts) + 1));
}

/* The name of a machine is left out like the note that has it, but hosts stay apart. */
static const char *
redact_host(const Redaction *self, const EmberPartInfo *part)
{
  if (strstr(part->name, part->host) != NULL)
    return part->host;
  return g_hash_table_size(self->hosts) > 1 ? g_hash_table_lookup(self->hosts, part->host) : "";
}

static gpointer
build_redaction(const EmberProfile *profile)
{
  Redaction *self = g_new(Redaction, 1);
  const char *arguments = profile->command;
  char *spaced = ember_profile_find_spaced_program(profile);

  self->program = spaced != NULL ? spaced : take_program(&arguments);
  if (spaced != NULL)
    arguments = strstr(arguments, spaced) + strlen(spaced);
  self->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  self->hosts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  if (g_str_equal(self->program, "perf") || g_str_has_prefix(self->program, "perf_")) {
    g_free(self->program);
    self->program = find_recorded_program(profile, arguments);
  }
  /* Words as short as " 1" are in many names by chance. */
  if (strlen(arguments) < 5)
    arguments = "";

  for (guint32 part = 0; part < profile->n_parts; part++) {
    add_name(self, profile->parts[part].name,
             redact_part(profile, &profile->parts[part], arguments));
    add_owners(self, profile, &profile->parts[part], arguments);
  }
  for (guint32 i = 0; i < profile->n_series; i++) {
    const EmberTimeSeries *series = &profile->series[i];
    const EmberPartInfo owner = {
      .name = series->owner,
      .path = "",
      .program = "",
      .pid = series->pid,
      .thread = series->thread,
    };

    add_name(self, owner.name, redact_part(profile, &owner, arguments));
  }
  for (guint32 id = 0; id < profile->n_functions; id++) {
    const char *name = profile->functions[id].name;

    /* A tracer may name its outermost span after the command. */
    add_name(self, name,
             *arguments != '\0' && name == profile->command ? g_strdup(self->program)
                                                            : ember_redact_process(name));
  }
  return self;
}

static void
free_redaction(gpointer data)
{
  Redaction *self = data;

  g_free(self->program);
  g_hash_table_unref(self->names);
  g_hash_table_unref(self->hosts);
  g_free(self);
}

static const Redaction *
get_redaction(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "redaction", build_redaction, free_redaction);
}

static const char *
look_up(const Redaction *self, const char *name)
{
  const char *redacted = g_hash_table_lookup(self->names, name);

  return redacted != NULL ? redacted : name;
}

const char *
ember_profile_get_program(const EmberProfile *self)
{
  return get_redaction(self)->program;
}

const char *
ember_profile_redact_name(const EmberProfile *self, const char *name)
{
  return look_up(get_redaction(self), name);
}

void
ember_profile_redact(EmberProfile *self)
{
  /* Producers fill these with facts of the machine and the run, never with the user's words. */
  static const char *const harmless_notes[] = {
    "I1 cache",    "D1 cache",   "LL cache", "Timerange", "time", "duration in seconds",
    "captured on", "os release", "arch",     "cpudesc",   NULL,
  };
  const Redaction *redaction = get_redaction(self);
  guint n_notes = 0;

  self->command = redaction->program;
  for (EmberPartInfo *part = self->parts; part < self->parts + self->n_parts; part++) {
    part->host = redact_host(redaction, part);
    part->name = look_up(redaction, part->name);
    part->process_name = look_up(redaction, part->process_name);
    part->thread_name = look_up(redaction, part->thread_name);
    part->trigger = "";
  }
  for (guint32 id = 0; id < self->n_functions; id++)
    self->functions[id].name = look_up(redaction, self->functions[id].name);
  for (guint i = 0; i < self->notes->len; i++) {
    const EmberNote note = g_array_index(self->notes, EmberNote, i);

    if (g_strv_contains(harmless_notes, note.name))
      g_array_index(self->notes, EmberNote, n_notes++) = note;
  }
  g_array_set_size(self->notes, n_notes);
}
