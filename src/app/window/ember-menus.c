#include "ember-menus.h"

#include "ember-arguments.h"
#include "ember-recent-profiles.h"
#include "ember-source-mapping.h"
#include "ember-split.h"

#include <glib/gi18n.h>

#define MAX_RECENT_ITEMS 8

static void
append_text(GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autofree char *label = ember_menu_label(text);

  ember_menu_append(menu, label, action, g_variant_new_string(target));
}

static void
append_metrics(GMenu *menu, const GPtrArray *metrics, const char *action)
{
  GMenu *recorded = ember_menu_append_section(menu, NULL);
  GMenu *derived = NULL;

  for (guint i = 0; i < metrics->len; i++) {
    const EmberMetric *metric = metrics->pdata[i];
    const EmberEvent *event = &metric->event;
    const char *title =
        *event->title != '\0' || metric->formula == NULL ? event->title : metric->formula;
    g_autofree char *text = *title != '\0' && !g_str_equal(title, event->name)
                                ? g_strdup_printf("%s — %s", event->name, title)
                                : g_strdup(event->name);

    if (metric->formula != NULL && derived == NULL)
      derived = ember_menu_append_section(menu, _("Derived"));
    append_text(metric->formula != NULL ? derived : recorded, text, action, event->name);
  }
}

GMenuModel *
ember_make_event_menu(EmberDocument *document)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  const GPtrArray *metrics = ember_document_get_metrics(document);
  GMenu *menu = g_menu_new();

  if (metrics == NULL)
    return G_MENU_MODEL(menu);
  if (metrics->len > 1) {
    g_autoptr(GMenu) second = g_menu_new();

    g_menu_append(second, C_("event", "_None"), "win.second-event::");
    append_metrics(second, metrics, "win.second-event");
    g_menu_append_submenu(menu, _("_Second Event"), G_MENU_MODEL(second));
  }
  append_metrics(menu, metrics, "win.event");
  return G_MENU_MODEL(menu);
}

/* The labels of its samples and the arguments of its spans. They belong to @profile. */
static GPtrArray *
list_split_names(const EmberProfile *profile)
{
  GPtrArray *names = g_ptr_array_new();

  for (guint i = 0; i < profile->notes->len; i++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, i);

    if (g_str_equal(note->name, EMBER_NOTE_LABEL) && !g_ptr_array_find(names, note->value, NULL))
      g_ptr_array_add(names, (gpointer) note->value);
  }
  if (profile->features & EMBER_HAS_SPANS) {
    for (const char *const *name = ember_profile_list_arguments(profile); *name != NULL; name++)
      g_ptr_array_add(names, (gpointer) *name);
  }
  return names;
}

/* Each of @names that @split_by lacks, as an item that adds it. */
static void
append_splits(GMenu *section, const GPtrArray *names, const char *split_by)
{
  g_auto(GStrv) chosen = ember_split_parse(split_by);

  for (guint i = 0; i < names->len; i++) {
    g_autofree char *target = ember_split_append_name(split_by, names->pdata[i]);

    if (!g_strv_contains((const char *const *) chosen, names->pdata[i]))
      append_text(section, names->pdata[i], "win.split-by", target);
  }
}

static void
append_labels(GMenu *menu, const EmberProfile *profile, const char *split_by)
{
  g_autoptr(GPtrArray) names = list_split_names(profile);
  g_auto(GStrv) chosen = ember_split_parse(split_by);
  const guint n_chosen = g_strv_length(chosen);
  g_autofree char *combination = g_strjoinv(", ", chosen);
  GMenu *section;

  if (names->len == 0)
    return;
  section = ember_menu_append_section(menu, _("Split Into Parts By"));
  g_menu_append(section, C_("split by", "_Nothing"), "win.split-by::");
  append_splits(section, names, NULL);
  if (n_chosen > 1)
    append_text(section, combination, "win.split-by", split_by);
  if (n_chosen > 0 && n_chosen < names->len)
    append_splits(ember_menu_append_section(menu, _("And Also By")), names, split_by);
}

static gboolean
takes_executable(const EmberProfile *profile)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    if (g_str_equal(g_array_index(profile->notes, EmberNote, i).name, EMBER_NOTE_EXECUTABLE))
      return TRUE;
  }
  return FALSE;
}

GMenuModel *
ember_make_reading_menu(const EmberProfile *profile, const char *split_by)
{
  g_autoptr(GMenu) menu = g_menu_new();

  if (profile->features & EMBER_HAS_CODE_GRANULARITY) {
    GMenu *section = ember_menu_append_section(menu, _("Frames Are"));

    g_menu_append(section, _("_Functions"), "win.granularity::function");
    g_menu_append(section, _("_Compiled Code"), "win.granularity::code");
  }
  if (profile->features & EMBER_HAS_TAGS) {
    GMenu *section = ember_menu_append_section(menu, _("At the Roots"));

    g_menu_append(section, _("_No Tags"), "win.tags::none");
    g_menu_append(section, _("_VM Tags"), "win.tags::vm");
    g_menu_append(section, _("_User Tags"), "win.tags::user");
  }
  if (ember_profile_has_scripts(profile)) {
    GMenu *section = ember_menu_append_section(menu, NULL);

    g_menu_append(section, _("Use _Source Maps…"), "win.source-maps");
  }
  if (takes_executable(profile))
    g_menu_append(ember_menu_append_section(menu, NULL), _("Choose _Program…"),
                  "win.choose-program");
  append_labels(menu, profile, split_by);
  if (g_menu_model_get_n_items(G_MENU_MODEL(menu)) == 0)
    return NULL;
  return G_MENU_MODEL(g_steal_pointer(&menu));
}

void
ember_fill_recent_menu(GMenu *menu)
{
  g_autoptr(GPtrArray) recents = ember_recent_profiles_list(MAX_RECENT_ITEMS);

  g_menu_remove_all(menu);
  for (guint i = 0; i < recents->len; i++) {
    const EmberRecent *recent = recents->pdata[i];
    g_autofree char *text = g_strdup_printf("%s — %s", recent->title, recent->detail);
    g_autofree char *label = ember_menu_label(text);

    ember_menu_append(menu, label, "win.open-path", g_variant_new_bytestring(recent->path));
  }
}
