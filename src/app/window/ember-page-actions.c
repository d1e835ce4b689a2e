#include "ember-page-actions.h"

#include "ember-analysis-prompt.h"
#include "ember-chooser.h"
#include "ember-enum.h"
#include "ember-note-editor.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberPageActions {
  GSimpleActionGroup parent_instance;

  GtkWidget *page;
  EmberDocument *document;
  const GActionEntry *page_actions;
  guint n_page_actions;
};

G_DEFINE_FINAL_TYPE(EmberPageActions, ember_page_actions, G_TYPE_SIMPLE_ACTION_GROUP)

static void
go_back(EmberDocument *document)
{
  ember_selection_go_back(ember_document_get_selection(document));
}

static gboolean
can_go_back(EmberDocument *document)
{
  return ember_selection_can_go_back(ember_document_get_selection(document));
}

static void
go_forward(EmberDocument *document)
{
  ember_selection_go_forward(ember_document_get_selection(document));
}

static gboolean
can_go_forward(EmberDocument *document)
{
  return ember_selection_can_go_forward(ember_document_get_selection(document));
}

static void
pin_baseline(EmberDocument *document)
{
  const EmberQuery *query = ember_document_get_query(document);

  ember_document_pin_baseline(document, NULL, query->time_from, query->time_to);
}

static gboolean
can_pin_baseline(EmberDocument *document)
{
  const EmberProfile *profile = ember_document_get_profile(document);

  return ember_document_count_runs(document) == 1 &&
         (profile->n_parts > 1 || (profile->features & EMBER_HAS_TIMES));
}

/* Actions that are a call of the document and nothing else. */
static const struct {
  const char *name;
  void (*call)(EmberDocument *document);
  gboolean (*is_possible)(EmberDocument *document);
} document_actions[] = {
  { "back", go_back, can_go_back },
  { "forward", go_forward, can_go_forward },
  { "undo", ember_document_undo, ember_document_can_undo },
  { "redo", ember_document_redo, ember_document_can_redo },
  { "clear-filters", ember_document_clear_filters, ember_document_is_filtered },
  { "reload", ember_document_reload, ember_document_can_reload },
  { "cancel", ember_document_cancel, ember_document_is_loading },
  { "pin-baseline", pin_baseline, can_pin_baseline },
  { "swap-sides", ember_document_swap_sides, ember_document_is_comparing },
  { "stop-comparing", ember_document_stop_comparing, ember_document_is_comparing },
};

static void
call_document(GSimpleAction *action, GVariant *parameter, EmberPageActions *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++)
    if (g_str_equal(document_actions[i].name, g_action_get_name(G_ACTION(action))))
      document_actions[i].call(self->document);
}

static GtkWindow *
get_prompt_parent(EmberPageActions *self)
{
  return GTK_WINDOW(gtk_widget_get_root(self->page));
}

static void
rename_functions(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  ember_prompt_for_rename_rules(get_prompt_parent(actions), EMBER_PAGE_ACTIONS(actions)->document);
}

static void
compare_per_operation(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  ember_prompt_for_operations(get_prompt_parent(actions), EMBER_PAGE_ACTIONS(actions)->document);
}

static void
edit_note_on(EmberPageActions *self, const EmberUserNote *subject)
{
  ember_note_editor_present(get_prompt_parent(self), ember_document_get_notebook(self->document),
                            subject);
}

static void
note_selection(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  EmberDocument *document = EMBER_PAGE_ACTIONS(actions)->document;
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  g_autoptr(GArray) subjects = ember_user_notes_new();

  if (function == EMBER_NONE)
    return;
  /* A note knows which parts of a function tell it from its namesakes. */
  ember_user_notes_set_function(subjects,
                                &ember_document_get_profile(document)->functions[function], "…");
  edit_note_on(actions, ember_user_notes_get(subjects, 0));
}

static void
note_range(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  const EmberTimeRange range =
      ember_document_get_analysis(EMBER_PAGE_ACTIONS(actions)->document)->scope.range;

  if (!ember_time_range_equal(range, EMBER_WHOLE_TIME))
    edit_note_on(actions, &(EmberUserNote){ .range = range });
}

static void
edit_note(GSimpleAction *action, GVariant *index, gpointer actions)
{
  const GArray *notes =
      ember_notebook_get_notes(ember_document_get_notebook(EMBER_PAGE_ACTIONS(actions)->document));

  if (g_variant_get_uint32(index) < notes->len)
    edit_note_on(actions, ember_user_notes_get(notes, g_variant_get_uint32(index)));
}

static void
copy_name(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  EmberDocument *document = EMBER_PAGE_ACTIONS(actions)->document;
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));

  if (function != EMBER_NONE)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(EMBER_PAGE_ACTIONS(actions)->page),
                           ember_document_get_profile(document)->functions[function].name);
}

static void
set_event(GSimpleAction *action, GVariant *name, gpointer actions)
{
  ember_document_set_event(EMBER_PAGE_ACTIONS(actions)->document, g_variant_get_string(name, NULL));
}

static const char *
get_string_or_null(GVariant *value)
{
  const char *text = g_variant_get_string(value, NULL);

  return *text != '\0' ? text : NULL;
}

static void
set_second_event(GSimpleAction *action, GVariant *name, gpointer actions)
{
  ember_document_set_second_event(EMBER_PAGE_ACTIONS(actions)->document, get_string_or_null(name));
}

static void
set_reading(GSimpleAction *action, GVariant *value, gpointer actions)
{
  EmberDocument *document = EMBER_PAGE_ACTIONS(actions)->document;
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);
  const char *name = g_action_get_name(G_ACTION(action));
  int choice;

  if (g_str_equal(name, "fold-inlined"))
    analysis->symbols.fold_inlined = !analysis->symbols.fold_inlined;
  else if (g_str_equal(name, "executable"))
    ember_analysis_set_text(&analysis->executable, g_variant_get_bytestring(value));
  else if (g_str_equal(name, "split-by"))
    ember_analysis_set_text(&analysis->split_by, get_string_or_null(value));
  else if (g_str_equal(name, "tags") &&
           ember_enum_from_nick(EMBER_TYPE_TAGS, g_variant_get_string(value, NULL), &choice))
    analysis->tags = choice;
  else if (ember_enum_from_nick(EMBER_TYPE_GRANULARITY, g_variant_get_string(value, NULL), &choice))
    analysis->granularity = choice;
  ember_document_apply(document, analysis);
}

static void
use_source_maps(GtkWidget *page, const char *const *paths, gpointer actions, const GError *error)
{
  EmberDocument *document = EMBER_PAGE_ACTIONS(actions)->document;
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);

  g_strfreev(analysis->source_maps);
  analysis->source_maps = g_strdupv((GStrv) paths);
  ember_document_apply(document, analysis);
}

static void
choose_source_maps(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  ember_choose_several(EMBER_PAGE_ACTIONS(actions)->page, GTK_FILE_CHOOSER_ACTION_OPEN,
                       _("Use Source Maps"), _("_Use"), NULL, use_source_maps, actions);
}

static void
use_program(GtkWidget *page, const char *path, const GError *error)
{
  if (path != NULL)
    gtk_widget_activate_action(page, "win.executable", "^ay", path);
  else
    ember_show_toast(page, "%s", error->message);
}

static void
choose_program(GSimpleAction *action, GVariant *parameter, gpointer actions)
{
  ember_choose_to_read(EMBER_PAGE_ACTIONS(actions)->page, GTK_FILE_CHOOSER_ACTION_OPEN,
                       _("Choose the Program That Ran"), _("_Use"), use_program);
}

static const GActionEntry profile_actions[] = {
  { "rename", rename_functions },
  { "per", compare_per_operation },
  { "copy", copy_name },
  { "note-selection", note_selection },
  { "note-range", note_range },
  { "edit-note", edit_note, "u" },
  { "event", set_event, "s", "''" },
  { "second-event", set_second_event, "s", "''" },
};

/* These read the files again. */
static const GActionEntry reading_actions[] = {
  { "granularity", set_reading, "s", "''" },
  { "tags", set_reading, "s", "''" },
  { "fold-inlined", set_reading, NULL, "false" },
  { "split-by", set_reading, "s", "''" },
  { "source-maps", choose_source_maps },
  { "choose-program", choose_program },
  { "executable", set_reading, "ay" },
};

/* Switches that are a property of the document. */
static const char *const property_actions[] = {
  "normalized", "find-cycles", "my-code-only", "demangle", "merge-names",
};

static GSimpleAction *
get_action(EmberPageActions *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

static void
set_state(EmberPageActions *self, const char *name, const char *state)
{
  g_simple_action_set_state(get_action(self, name),
                            g_variant_new_string(state != NULL ? state : ""));
}

static void
follow_document(EmberPageActions *self)
{
  EmberDocument *document = self->document;
  const gboolean ready = ember_document_get_state(document) == EMBER_DOCUMENT_READY;

  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++)
    g_simple_action_set_enabled(get_action(self, document_actions[i].name),
                                document_actions[i].is_possible(document));
  for (guint i = 0; i < self->n_page_actions; i++)
    g_simple_action_set_enabled(get_action(self, self->page_actions[i].name), ready);
  for (guint i = 0; i < G_N_ELEMENTS(profile_actions); i++)
    g_simple_action_set_enabled(get_action(self, profile_actions[i].name), ready);
  for (guint i = 0; i < G_N_ELEMENTS(reading_actions); i++)
    g_simple_action_set_enabled(get_action(self, reading_actions[i].name),
                                ready && ember_document_can_reload(document));

  if (ready) {
    const EmberAnalysis *analysis = ember_document_get_analysis(document);

    set_state(self, "event", analysis->event);
    set_state(self, "second-event", analysis->second_event);
    set_state(self, "granularity",
              ember_enum_to_nick(EMBER_TYPE_GRANULARITY, analysis->granularity));
    set_state(self, "tags", ember_enum_to_nick(EMBER_TYPE_TAGS, analysis->tags));
    set_state(self, "split-by", analysis->split_by);
    g_simple_action_set_state(get_action(self, "fold-inlined"),
                              g_variant_new_boolean(analysis->symbols.fold_inlined));
  }
}

static void
ember_page_actions_finalize(GObject *object)
{
  g_object_unref(EMBER_PAGE_ACTIONS(object)->document);
  G_OBJECT_CLASS(ember_page_actions_parent_class)->finalize(object);
}

static void
ember_page_actions_class_init(EmberPageActionsClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_page_actions_finalize;
}

static void
ember_page_actions_init(EmberPageActions *self)
{
}

EmberPageActions *
ember_page_actions_new(GtkWidget *page, EmberDocument *document, const GActionEntry *entries,
                       guint n_entries)
{
  g_return_val_if_fail(GTK_IS_WIDGET(page) && EMBER_IS_DOCUMENT(document), NULL);

  EmberPageActions *self = g_object_new(EMBER_TYPE_PAGE_ACTIONS, NULL);
  GActionMap *map = G_ACTION_MAP(self);

  self->page = page;
  self->document = g_object_ref(document);
  self->page_actions = entries;
  self->n_page_actions = n_entries;
  g_action_map_add_action_entries(map, entries, (int) n_entries, page);
  g_action_map_add_action_entries(map, profile_actions, G_N_ELEMENTS(profile_actions), self);
  g_action_map_add_action_entries(map, reading_actions, G_N_ELEMENTS(reading_actions), self);
  for (guint i = 0; i < G_N_ELEMENTS(property_actions); i++) {
    g_autoptr(GPropertyAction) action =
        g_property_action_new(property_actions[i], self->document, property_actions[i]);

    g_action_map_add_action(map, G_ACTION(action));
  }
  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(document_actions[i].name, NULL);

    g_signal_connect(action, "activate", G_CALLBACK(call_document), self);
    g_action_map_add_action(map, G_ACTION(action));
  }
  g_signal_connect_object(document, "changed", G_CALLBACK(follow_document), self,
                          G_CONNECT_SWAPPED);
  follow_document(self);
  return self;
}
