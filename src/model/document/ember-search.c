#include "ember-search.h"

#include "ember-function-search.h"
#include "ember-job.h"

struct _EmberSearch {
  GObject parent_instance;

  EmberProfile *profile;
  char *text;
  GBytes *matches;
  char *problem;
  GCancellable *job;
};

typedef struct {
  EmberProfile *profile;
  char *text;
} Request;

static guint changed_signal;

G_DEFINE_FINAL_TYPE(EmberSearch, ember_search, G_TYPE_OBJECT)

static void
free_request(gpointer data)
{
  Request *request = data;

  ember_profile_unref(request->profile);
  g_free(request->text);
  g_free(request);
}

static gpointer
find_matches(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  guint8 *matches = ember_profile_search(request->profile, request->text, cancellable, error);

  return matches != NULL ? g_bytes_new_take(matches, request->profile->n_functions) : NULL;
}

static void
take_matches(gpointer owner, gpointer matches, const GError *error)
{
  EmberSearch *self = owner;

  g_clear_pointer(&self->matches, g_bytes_unref);
  g_clear_pointer(&self->problem, g_free);
  if (error != NULL) {
    matches = g_bytes_new_take(g_malloc0(self->profile->n_functions), self->profile->n_functions);
    self->problem = g_strdup(error->message);
  }
  self->matches = matches;
  g_signal_emit(self, changed_signal, 0);
}

static void
restart(EmberSearch *self)
{
  static const EmberJobType job = { find_matches, take_matches, free_request,
                                    (GDestroyNotify) g_bytes_unref };

  ember_job_cancel(&self->job);
  if (self->profile != NULL && *self->text != '\0') {
    const Request request = { ember_profile_ref(self->profile), g_strdup(self->text) };

    ember_job_start(&self->job, &job, self, g_memdup2(&request, sizeof request));
  } else if (self->matches != NULL) {
    take_matches(self, NULL, NULL);
  }
}

static void
ember_search_finalize(GObject *object)
{
  EmberSearch *self = EMBER_SEARCH(object);

  ember_search_set_profile(self, NULL);
  g_free(self->text);
  G_OBJECT_CLASS(ember_search_parent_class)->finalize(object);
}

static void
ember_search_class_init(EmberSearchClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_search_finalize;
  changed_signal = g_signal_new("changed", EMBER_TYPE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_search_init(EmberSearch *self)
{
  self->text = g_strdup("");
}

EmberSearch *
ember_search_new(void)
{
  return g_object_new(EMBER_TYPE_SEARCH, NULL);
}

void
ember_search_set_profile(EmberSearch *self, const EmberProfile *profile)
{
  g_return_if_fail(EMBER_IS_SEARCH(self));

  G_GNUC_UNUSED g_autoptr(EmberProfile) old = self->profile;

  self->profile = profile != NULL ? ember_profile_ref(profile) : NULL;
  g_clear_pointer(&self->matches, g_bytes_unref);
  g_clear_pointer(&self->problem, g_free);
  restart(self);
}

const char *
ember_search_get_text(EmberSearch *self)
{
  g_return_val_if_fail(EMBER_IS_SEARCH(self), "");

  return self->text;
}

void
ember_search_set_text(EmberSearch *self, const char *text)
{
  g_return_if_fail(EMBER_IS_SEARCH(self));
  g_return_if_fail(text != NULL);

  if (g_str_equal(text, self->text))
    return;
  g_free(self->text);
  self->text = g_strdup(text);
  restart(self);
}

GBytes *
ember_search_get_matches(EmberSearch *self)
{
  g_return_val_if_fail(EMBER_IS_SEARCH(self), NULL);

  return self->matches;
}

const char *
ember_search_get_problem(EmberSearch *self)
{
  g_return_val_if_fail(EMBER_IS_SEARCH(self), NULL);

  return self->problem;
}
