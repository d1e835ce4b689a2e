/* The search text, and the functions that match it. */
#include "ember-document-private.h"
#include "ember-ranking.h"

typedef struct {
  EmberProfile *profile;
  char *text;
} Search;

static void
free_search(gpointer data)
{
  Search *search = data;

  ember_profile_unref(search->profile);
  g_free(search->text);
  g_free(search);
}

static gpointer
find_matches(gpointer input, GCancellable *cancellable, GError **error)
{
  const Search *search = input;

  return g_bytes_new_take(ember_profile_search(search->profile, search->text),
                          search->profile->n_functions);
}

static void
matches_found(gpointer owner, gpointer matches, const GError *error)
{
  EmberDocument *self = owner;

  g_clear_pointer(&self->search_matches, g_bytes_unref);
  self->search_matches = matches;
  ember_document_emit(self, EMBER_CHANGED_SEARCH);
}

static const EmberJobType search_job = { find_matches, matches_found, free_search,
                                         (GDestroyNotify) g_bytes_unref };

void
ember_document_restart_search(EmberDocument *self)
{
  const EmberProfile *profile = ember_document_get_profile(self);

  ember_job_cancel(&self->search_job);
  if (profile != NULL && *self->search_text != '\0') {
    const Search search = { ember_profile_ref(profile), g_strdup(self->search_text) };

    ember_job_start(&self->search_job, &search_job, self, g_memdup2(&search, sizeof search));
  } else if (self->search_matches != NULL) {
    matches_found(self, NULL, NULL);
  }
}

const char *
ember_document_get_search_text(EmberDocument *self)
{
  return self->search_text;
}

void
ember_document_set_search_text(EmberDocument *self, const char *text)
{
  if (text == NULL)
    text = "";
  if (g_str_equal(text, self->search_text))
    return;
  g_free(self->search_text);
  self->search_text = g_strdup(text);
  ember_document_restart_search(self);
  g_object_notify(G_OBJECT(self), "search-text");
}

GBytes *
ember_document_get_search_matches(EmberDocument *self)
{
  return self->search_matches;
}
