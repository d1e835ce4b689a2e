#include "ember-map-search.h"

#include "ember-save.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAP_SUFFIX ".map"
/* For all the scripts and maps of one profile. */
#define MAX_READ_BYTES (G_GUINT64_CONSTANT(2) << 30)
/* One function in so many may fail to fit, as tools are not exact. Without the script the signs are
 * weaker: there, a constructor cannot always be told from a misfit. */
#define FUNCTIONS_PER_MISFIT 50U
#define FUNCTIONS_PER_UNCHECKED_MISFIT 4U

typedef struct _EmberScriptFile {
  char *path;
  GBytes *bytes;
  EmberScript *text; /* once it is needed */
} ScriptFile;

typedef struct {
  char *path;
  EmberSourceMap *map;
} GivenMap;

struct _EmberMapSearch {
  EmberFileFinder *finder;
  EmberFileFinder *given_folders; /* NULL without any */
  GArray *given;                  /* GivenMap */
  char *profile_path;
  GPtrArray *warnings;
  guint64 n_read;
  gboolean has_used_given;
};

/* The search for the map of one script. */
typedef struct {
  EmberMapSearch *search;
  const GPtrArray *functions;
  const char *path;   /* as in the profile, without a query */
  ScriptFile *script; /* the likeliest copy of it that fits the profile, or NULL */
  EmberFoundMap *best;
  char *problem; /* with the first map that was of no use */
} Attempt;

static EmberText
get_text(GBytes *bytes)
{
  gsize length;
  const char *data = g_bytes_get_data(bytes, &length);

  return length > 0 ? (EmberText){ data, length } : EMBER_TEXT("");
}

/* Reads as many bytes as a regular file says that it has. The kernel's own, some of which never
 * end, say that they have none. The message of an error is a phrase. */
static GBytes *
read_file(EmberMapSearch *self, const char *path, GError **error)
{
  const int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                     ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)
                     : -1;
  struct stat status;
  GBytes *bytes = NULL;

  if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("it is no file that can be read"));
  } else if (status.st_size > EMBER_MAX_MAP_BYTES) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT, _("it is larger than the limit of %u MiB"),
                EMBER_MAX_MAP_BYTES >> 20);
  } else if ((self->n_read += status.st_size) <= MAX_READ_BYTES) {
    char *data = g_malloc(status.st_size + 1);
    gssize length = 0;

    for (gssize n;
         length < status.st_size && (n = read(fd, data + length, status.st_size - length)) > 0;)
      length += n;
    bytes = g_bytes_new_take(data, length);
    ember_save_protect(path);
  } else {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("the scripts and maps of a profile may take %u GiB together"),
                (guint) (MAX_READ_BYTES >> 30));
  }
  if (fd >= 0)
    close(fd);
  return bytes;
}

static EmberSourceMap *
read_map(EmberMapSearch *self, const char *path, GError **error)
{
  g_autoptr(GBytes) bytes = read_file(self, path, error);

  return bytes != NULL ? ember_source_map_parse(bytes, error) : NULL;
}

static void
clear_script(gpointer data)
{
  ScriptFile *script = data;

  g_free(script->path);
  g_bytes_unref(script->bytes);
  ember_script_free(script->text);
}

static void
script_file_unref(ScriptFile *script)
{
  g_rc_box_release_full(script, clear_script);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScriptFile, script_file_unref)

static ScriptFile *
read_script(EmberMapSearch *self, const char *path)
{
  GBytes *bytes = read_file(self, path, NULL);
  ScriptFile *script = bytes != NULL ? g_rc_box_new0(ScriptFile) : NULL;

  if (script != NULL)
    *script = (ScriptFile){ g_strdup(path), bytes };
  return script;
}

static gboolean
script_fits(ScriptFile *script, const GPtrArray *functions)
{
  guint n_misfits = 0;

  if (script->text == NULL)
    script->text = ember_script_new(get_text(script->bytes));
  for (guint i = 0; i < functions->len; i++)
    n_misfits += !ember_script_has_function(script->text, functions->pdata[i]);
  return n_misfits <= functions->len / FUNCTIONS_PER_MISFIT;
}

void
ember_found_map_free(EmberFoundMap *self)
{
  g_clear_pointer(&self->origins, ember_origins_free);
  g_clear_pointer(&self->own_map, ember_source_map_free);
  g_clear_pointer(&self->script, script_file_unref);
  g_free(self->folder);
  g_free(self);
}

/* @format has a place for the file at @path, and one for @detail. */
static void
note_problem(Attempt *self, const char *format, const char *path, const char *detail)
{
  g_autofree char *name = g_filename_display_name(path);

  if (self->problem == NULL)
    self->problem = g_strdup_printf(format, name, detail);
}

static void
note_other_build(Attempt *self, const char *path)
{
  note_problem(self,
               _("%s is not of the build of %s that was profiled, so names and lines are those of "
                 "the generated code. Name that build’s map with --source-map."),
               path, ember_skip_folders(self->path));
}

static void
note_error(Attempt *self, const char *path, const GError *error)
{
  note_problem(self, _("The source map in %s is not used: %s."), path, error->message);
}

static gboolean
ids_differ(const EmberSourceMap *map, const ScriptFile *script)
{
  const EmberText id = ember_script_find_annotation(get_text(script->bytes), "debugId");

  return id.length > 0 && map->debug_id.length > 0 &&
         (id.length != map->debug_id.length ||
          g_ascii_strncasecmp(id.data, map->debug_id.data, id.length) != 0);
}

static gsize
count_common_start(const char *a, const char *b)
{
  gsize length = 0;

  while (a[length] != '\0' && a[length] == b[length])
    length++;
  return length;
}

/* Keeps @map, which is from the file at @path, if it fits better than the best so far. Between
 * equals the one nearest the profile wins. @script is NULL, or fits the profile. */
static gboolean
try_map(Attempt *self, const EmberSourceMap *map, const char *path, ScriptFile *script)
{
  g_autoptr(EmberFoundMap) found = g_new0(EmberFoundMap, 1);
  guint n_found = 0;

  found->map = map;
  found->folder = g_path_get_dirname(path);
  found->script = script != NULL ? g_rc_box_acquire(script) : NULL;
  found->origins = ember_origins_new(map, script != NULL ? script->text : NULL);
  found->nearness = count_common_start(path, self->search->profile_path);
  for (guint i = 0; i < self->functions->len; i++) {
    const EmberOriginState state =
        ember_origins_find_function(found->origins, self->functions->pdata[i]).state;

    n_found += state == EMBER_ORIGIN_FOUND;
    found->n_misfits += state == EMBER_ORIGIN_MISFIT;
  }
  if (script != NULL ? ids_differ(map, script) ||
                           found->n_misfits > self->functions->len / FUNCTIONS_PER_MISFIT
                     : found->n_misfits > n_found / FUNCTIONS_PER_UNCHECKED_MISFIT) {
    note_other_build(self, path);
    return FALSE;
  }
  if (n_found == 0)
    return FALSE;
  if (self->best != NULL &&
      (found->n_misfits != self->best->n_misfits ? found->n_misfits > self->best->n_misfits
                                                 : found->nearness <= self->best->nearness))
    return FALSE;
  g_clear_pointer(&self->best, ember_found_map_free);
  self->best = g_steal_pointer(&found);
  return TRUE;
}

/* A map that lies beside a script is that script's, so it stands or falls with it. */
static gboolean
try_separate_map(Attempt *self, const EmberSourceMap *map, const char *path)
{
  g_autofree char *beside = g_str_has_suffix(path, MAP_SUFFIX)
                                ? g_strndup(path, strlen(path) - strlen(MAP_SUFFIX))
                                : NULL;
  g_autoptr(ScriptFile) script = beside != NULL ? read_script(self->search, beside) : NULL;

  if (script == NULL || script_fits(script, self->functions))
    return try_map(self, map, path, script != NULL ? script : self->script);
  note_other_build(self, path);
  return FALSE;
}

/* Takes @map. @script is NULL for a map that no script has led to. */
static void
try_own_map(Attempt *self, EmberSourceMap *map, const char *path, ScriptFile *script)
{
  if (script != NULL ? try_map(self, map, path, script) : try_separate_map(self, map, path))
    self->best->own_map = map;
  else
    ember_source_map_free(map);
}

static void
try_map_file(Attempt *self, const char *path, ScriptFile *script)
{
  g_autoptr(GError) error = NULL;
  EmberSourceMap *map = read_map(self->search, path, &error);

  if (map != NULL)
    try_own_map(self, map, path, script);
  else
    note_error(self, path, error);
}

/* Tries the files that @finder takes for the script's name with ".map" added. */
static void
try_namesakes(Attempt *self, const EmberFileFinder *finder, const char *path)
{
  g_autofree char *name = g_strconcat(path, MAP_SUFFIX, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

  ember_file_finder_list_objects(finder, name, paths);
  for (guint i = 0; i < paths->len; i++)
    try_map_file(self, paths->pdata[i], NULL);
}

static void
try_inline_map(Attempt *self, ScriptFile *script, EmberText url)
{
  const char *comma = memchr(url.data, ',', url.length);
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = NULL;
  EmberSourceMap *map;

  if (comma == NULL)
    return;

  g_autofree char *payload = g_strndup(comma + 1, url.data + url.length - (comma + 1));
  gsize length;

  if (memmem(url.data, comma - url.data, ";base64", strlen(";base64")) != NULL) {
    guchar *decoded = g_base64_decode(payload, &length);

    bytes = g_bytes_new_take(decoded, length);
  } else if ((bytes = g_uri_unescape_bytes(payload, -1, NULL, NULL)) == NULL) {
    bytes = g_bytes_new(payload, strlen(payload));
  }
  map = ember_source_map_parse(bytes, &error);
  if (map != NULL)
    try_own_map(self, map, script->path, script);
  else
    note_error(self, script->path, error);
}

/* The path in @url, which may be one already. */
static char *
strip_url(const char *url)
{
  g_autofree char *bare = g_strndup(url, strcspn(url, "?#"));
  char *path = g_uri_unescape_string(bare, "/");

  return path != NULL ? path : g_steal_pointer(&bare);
}

/* The file that @script names in @url, or else its namesake; NULL if neither is there. A map on a
 * server is looked for by its name, beside the script. */
static char *
locate_map(const ScriptFile *script, EmberText url)
{
  g_autofree char *folder = g_path_get_dirname(script->path);
  g_autofree char *whole = g_strndup(url.length > 0 ? url.data : "", MIN(url.length, PATH_MAX));
  g_autofree char *named = strip_url(whole);
  char *paths[] = {
    g_canonicalize_filename(g_str_has_prefix(named, "file://") ? named + strlen("file://") : named,
                            folder),
    g_build_filename(folder, ember_skip_folders(named), NULL),
    g_strconcat(script->path, MAP_SUFFIX, NULL),
  };
  char *found = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    if (found == NULL && g_file_test(paths[i], G_FILE_TEST_IS_REGULAR))
      found = paths[i];
    else
      g_free(paths[i]);
  }
  return found;
}

static void
try_script(Attempt *self, ScriptFile *script)
{
  const EmberText url = ember_script_find_annotation(get_text(script->bytes), "sourceMappingURL");
  const gboolean is_inline = ember_text_has_prefix(url, "data:");
  g_autofree char *path = is_inline ? NULL : locate_map(script, url);

  if (!is_inline && path == NULL)
    return;
  if (!script_fits(script, self->functions))
    note_other_build(self, script->path);
  else if (is_inline)
    try_inline_map(self, script, url);
  else
    try_map_file(self, path, script);
}

static gboolean
is_named_for(const GivenMap *given, const char *script_name)
{
  const char *name = ember_skip_folders(given->path);
  g_autofree char *file =
      g_strndup(given->map->file.length > 0 ? given->map->file.data : "", given->map->file.length);

  return g_str_equal(ember_skip_folders(file), script_name) ||
         (g_str_has_prefix(name, script_name) &&
          g_str_equal(name + strlen(script_name), MAP_SUFFIX));
}

static void
try_given(Attempt *self, gboolean by_name)
{
  EmberMapSearch *search = self->search;
  const char *name = ember_skip_folders(self->path);

  for (guint i = 0; i < search->given->len; i++) {
    const GivenMap *given = &g_array_index(search->given, GivenMap, i);

    if (is_named_for(given, name) == by_name)
      try_separate_map(self, given->map, given->path);
  }
  if (by_name && search->given_folders != NULL)
    try_namesakes(self, search->given_folders, self->path + strspn(self->path, "/"));
  search->has_used_given |= self->best != NULL;
}

EmberFoundMap *
ember_map_search_find(EmberMapSearch *self, const GPtrArray *functions, gboolean is_only_script)
{
  const char *url = ((const EmberFunctionInfo *) functions->pdata[0])->file;
  g_autofree char *path = g_file_test(url, G_FILE_TEST_EXISTS) ? g_strdup(url) : strip_url(url);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func((GDestroyNotify) script_file_unref);
  Attempt attempt = { .search = self, .functions = functions, .path = path };

  if (self->n_read > MAX_READ_BYTES)
    return NULL;
  ember_file_finder_list_objects(self->finder, path, paths);
  for (guint i = 0; i < paths->len; i++) {
    ScriptFile *script = read_script(self, paths->pdata[i]);

    if (script == NULL)
      continue;
    g_ptr_array_add(scripts, script);
    if (attempt.script == NULL && (self->given->len > 0 || self->given_folders != NULL) &&
        script_fits(script, functions))
      attempt.script = script;
  }

  try_given(&attempt, TRUE);
  for (guint i = 0; i < scripts->len && attempt.best == NULL; i++)
    try_script(&attempt, scripts->pdata[i]);
  if (attempt.best == NULL && is_only_script)
    try_given(&attempt, FALSE);
  if (attempt.best == NULL && scripts->len == 0)
    try_namesakes(&attempt, self->finder, path);

  if (attempt.best == NULL && attempt.problem != NULL)
    g_ptr_array_add(self->warnings, g_steal_pointer(&attempt.problem));
  g_free(attempt.problem);
  return attempt.best;
}

static void
clear_given(gpointer data)
{
  GivenMap *given = data;

  g_free(given->path);
  ember_source_map_free(given->map);
}

EmberMapSearch *
ember_map_search_new(const char *const *given, const EmberSymbolOptions *options,
                     const char *profile_path, GPtrArray *warnings, GError **error)
{
  g_autoptr(EmberMapSearch) self = g_new0(EmberMapSearch, 1);
  g_autoptr(GPtrArray) folders = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  const EmberSymbolOptions places = { .folders = options->folders, .maps = options->maps };

  self->finder = ember_file_finder_new(&places, profile_path);
  self->given = g_array_new(FALSE, FALSE, sizeof(GivenMap));
  g_array_set_clear_func(self->given, clear_given);
  self->profile_path = g_canonicalize_filename(profile_path, NULL);
  self->warnings = warnings;

  for (; given != NULL && *given != NULL; given++) {
    g_autoptr(GError) cause = NULL;
    GivenMap map = { 0 };

    if (g_file_test(*given, G_FILE_TEST_IS_DIR)) {
      g_ptr_array_add(folders, (char *) *given);
    } else if ((map.map = read_map(self, *given, &cause)) != NULL) {
      map.path = g_canonicalize_filename(*given, NULL);
      g_array_append_val(self->given, map);
    } else {
      g_autofree char *name = g_filename_display_name(*given);

      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("%s is no usable source map: %s."), name,
                  cause->message);
      return NULL;
    }
  }
  if (folders->len > 0)
    self->given_folders =
        ember_file_finder_new(&(EmberSymbolOptions){ .folders = (gpointer) folders->pdata }, NULL);
  return g_steal_pointer(&self);
}

void
ember_map_search_free(EmberMapSearch *self)
{
  ember_file_finder_free(self->finder);
  g_clear_pointer(&self->given_folders, ember_file_finder_free);
  g_array_unref(self->given);
  g_free(self->profile_path);
  g_free(self);
}

void
ember_map_search_finish(EmberMapSearch *self)
{
  g_autofree char *name = g_filename_display_basename(self->profile_path);

  if (self->n_read > MAX_READ_BYTES)
    g_ptr_array_add(self->warnings,
                    g_strdup_printf(_("%s: its scripts and source maps take more than %u GiB, so "
                                      "some keep the names of the generated code."),
                                    name, (guint) (MAX_READ_BYTES >> 30)));
  if (!self->has_used_given && self->warnings->len == 0 &&
      (self->given->len > 0 || self->given_folders != NULL))
    g_ptr_array_add(self->warnings,
                    g_strdup_printf(_("%s: no source map that was given has both the name and the "
                                      "build of one of its scripts."),
                                    name));
}
