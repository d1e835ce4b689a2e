#include "ember-redaction.h"

#define BLANKS " \t\r\n"
/* What readers put between a process, a thread and a host in the name of a part. */
#define SEPARATOR " · "

typedef struct {
  char *program;
  GHashTable *names; /* a name of the profile -> its redacted form, if that differs */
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

/* py-spy calls a process `process 12:"python app.py --flag"`, in frames and in threads. */
static char *
redact_process(const char *name)
{
  const char *command;

  if (g_ascii_strncasecmp(name, "process ", strlen("process ")) != 0)
    return NULL;
  command = name + strlen("process ");
  command += strspn(command, "0123456789");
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

/* @arguments are those of the profile's own command, with the blank before them. */
static char *
redact_part(const char *name, const char *arguments)
{
  g_auto(GStrv) pieces = g_strsplit(name, SEPARATOR, -1);

  for (GStrv piece = pieces; *piece != NULL; piece++) {
    const char *rest = *piece;
    char *redacted = redact_process(rest);

    if (redacted == NULL &&
        (looks_like_command(rest) || (*arguments != '\0' && strstr(rest, arguments) != NULL)))
      redacted = take_program(&rest);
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

static gpointer
build_redaction(const EmberProfile *profile)
{
  Redaction *self = g_new(Redaction, 1);
  const char *arguments = profile->command;

  self->program = take_program(&arguments);
  self->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  if (g_str_equal(self->program, "perf") || g_str_has_prefix(self->program, "perf_")) {
    g_free(self->program);
    self->program = find_recorded_program(profile, arguments);
  }
  /* Words as short as " 1" are in many names by chance. */
  if (strlen(arguments) < 5)
    arguments = "";

  for (guint32 part = 0; part < profile->n_parts; part++)
    add_name(self, profile->parts[part].name, redact_part(profile->parts[part].name, arguments));
  for (guint32 i = 0; i < profile->n_series; i++)
    add_name(self, profile->series[i].owner, redact_part(profile->series[i].owner, arguments));
  for (guint32 id = 0; id < profile->n_functions; id++) {
    const char *name = profile->functions[id].name;

    /* A tracer may name its outermost span after the command. */
    add_name(self, name,
             *arguments != '\0' && name == profile->command ? g_strdup(self->program)
                                                            : redact_process(name));
  }
  return self;
}

static void
free_redaction(gpointer data)
{
  Redaction *self = data;

  g_free(self->program);
  g_hash_table_unref(self->names);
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
  for (guint32 part = 0; part < self->n_parts; part++) {
    self->parts[part].name = look_up(redaction, self->parts[part].name);
    self->parts[part].trigger = "";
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
