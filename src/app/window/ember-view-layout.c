#include "ember-view-layout.h"

#include "ember-enum.h"
#include "ember-settings.h"

G_DEFINE_ENUM_TYPE(EmberSplit, ember_split, G_DEFINE_ENUM_VALUE(EMBER_SPLIT_NONE, "none"),
                   G_DEFINE_ENUM_VALUE(EMBER_SPLIT_BESIDE, "beside"),
                   G_DEFINE_ENUM_VALUE(EMBER_SPLIT_BELOW, "below"))

static const char *
recall_view(const char *key)
{
  g_autofree char *name = g_settings_get_string(ember_settings_get(), key);

  return g_intern_string(name);
}

EmberViewLayout
ember_view_layout_recall(void)
{
  GSettings *settings = ember_settings_get();

  return (EmberViewLayout){
    .split = ember_settings_get_choice(settings, "split", EMBER_TYPE_SPLIT),
    .views = { recall_view("view"), recall_view("second-view") },
    .share = g_settings_get_double(settings, "split-share"),
  };
}

void
ember_view_layout_remember(const EmberViewLayout *self)
{
  GSettings *settings = ember_settings_get();

  g_settings_set_string(settings, "split", ember_enum_to_nick(EMBER_TYPE_SPLIT, self->split));
  g_settings_set_string(settings, "view", self->views[0]);
  g_settings_set_string(settings, "second-view", self->views[1]);
  g_settings_set_double(settings, "split-share", self->share);
}
