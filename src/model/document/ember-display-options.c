#include "ember-display-options.h"

#include "ember-names.h"
#include "ember-properties.h"

struct _EmberDisplayOptions {
  GObject parent_instance;

  gboolean percent;
  gboolean percent_of_parent;
  gboolean short_names;
  EmberColorBy color_by;
  GHashTable *shortened; /* a function -> its short name */
};

enum {
  PROP_PERCENT = 1,
  PROP_PERCENT_OF_PARENT,
  PROP_SHORT_NAMES,
  PROP_COLOR_BY,
  N_PROPS
};

G_DEFINE_FINAL_TYPE(EmberDisplayOptions, ember_display_options, G_TYPE_OBJECT)

static gboolean *
find_switch(EmberDisplayOptions *self, guint id)
{
  return id == PROP_PERCENT             ? &self->percent
         : id == PROP_PERCENT_OF_PARENT ? &self->percent_of_parent
                                        : &self->short_names;
}

static void
ember_display_options_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberDisplayOptions *self = EMBER_DISPLAY_OPTIONS(object);

  if (id == PROP_COLOR_BY)
    g_value_set_enum(value, self->color_by);
  else
    g_value_set_boolean(value, *find_switch(self, id));
}

static void
ember_display_options_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberDisplayOptions *self = EMBER_DISPLAY_OPTIONS(object);

  if (id == PROP_COLOR_BY && self->color_by != (EmberColorBy) g_value_get_enum(value))
    self->color_by = g_value_get_enum(value);
  else if (id != PROP_COLOR_BY && *find_switch(self, id) != g_value_get_boolean(value))
    *find_switch(self, id) = g_value_get_boolean(value);
  else
    return;
  g_object_notify_by_pspec(object, spec);
}

static void
ember_display_options_finalize(GObject *object)
{
  g_hash_table_unref(EMBER_DISPLAY_OPTIONS(object)->shortened);
  G_OBJECT_CLASS(ember_display_options_parent_class)->finalize(object);
}

static void
ember_display_options_class_init(EmberDisplayOptionsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  static GParamSpec *properties[N_PROPS];

  object_class->finalize = ember_display_options_finalize;
  object_class->get_property = ember_display_options_get_property;
  object_class->set_property = ember_display_options_set_property;

  properties[PROP_PERCENT] = g_param_spec_boolean("percent", NULL, NULL, TRUE, EMBER_READ_WRITE);
  properties[PROP_PERCENT_OF_PARENT] =
      g_param_spec_boolean("percent-of-parent", NULL, NULL, FALSE, EMBER_READ_WRITE);
  properties[PROP_SHORT_NAMES] =
      g_param_spec_boolean("short-names", NULL, NULL, FALSE, EMBER_READ_WRITE);
  properties[PROP_COLOR_BY] = g_param_spec_enum("color-by", NULL, NULL, EMBER_TYPE_COLOR_BY,
                                                EMBER_COLOR_BY_NAME, EMBER_READ_WRITE);
  g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void
ember_display_options_init(EmberDisplayOptions *self)
{
  self->percent = TRUE;
  self->shortened = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

EmberDisplayOptions *
ember_display_options_new(void)
{
  return g_object_new(EMBER_TYPE_DISPLAY_OPTIONS, NULL);
}

gboolean
ember_display_options_get_percent(EmberDisplayOptions *self)
{
  g_return_val_if_fail(EMBER_IS_DISPLAY_OPTIONS(self), FALSE);

  return self->percent;
}

gboolean
ember_display_options_get_percent_of_parent(EmberDisplayOptions *self)
{
  g_return_val_if_fail(EMBER_IS_DISPLAY_OPTIONS(self), FALSE);

  return self->percent_of_parent;
}

gboolean
ember_display_options_get_short_names(EmberDisplayOptions *self)
{
  g_return_val_if_fail(EMBER_IS_DISPLAY_OPTIONS(self), FALSE);

  return self->short_names;
}

EmberColorBy
ember_display_options_get_color_by(EmberDisplayOptions *self)
{
  g_return_val_if_fail(EMBER_IS_DISPLAY_OPTIONS(self), EMBER_COLOR_BY_NAME);

  return self->color_by;
}

const char *
ember_display_options_get_name(EmberDisplayOptions *self, const EmberFunctionInfo *function)
{
  char *shortened;

  g_return_val_if_fail(EMBER_IS_DISPLAY_OPTIONS(self), function->name);

  if (!self->short_names)
    return function->name;
  shortened = g_hash_table_lookup(self->shortened, function);
  if (shortened == NULL) {
    shortened = ember_function_shorten_name(function);
    g_hash_table_insert(self->shortened, (gpointer) function, shortened);
  }
  return shortened;
}

void
ember_display_options_forget_names(EmberDisplayOptions *self)
{
  g_return_if_fail(EMBER_IS_DISPLAY_OPTIONS(self));

  g_hash_table_remove_all(self->shortened);
}
