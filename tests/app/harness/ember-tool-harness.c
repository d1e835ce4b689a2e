#include "ember-tool-harness.h"

#include <glib/gstdio.h>
#include <sys/resource.h>

void
ember_harness_fake_tool(const char *variable, const char *commands)
{
  static guint count;
  g_autofree char *name = g_strdup_printf("tool-%u", ++count);
  g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, "\n", NULL);
  const char *path = commands != NULL ? ember_harness_write(name, script) : "/no/such/tool";

  if (commands != NULL)
    g_assert_no_errno(g_chmod(path, 0755));
  g_setenv(variable, path, TRUE);
}

void
ember_harness_break_tool(const char *variable, void (*check)(const char *message))
{
  ember_harness_fake_tool(variable, NULL);
  check("was not found. Install");
  ember_harness_fake_tool(variable, "echo '<out> of memory' >&2; exit 1");
  check("failed: <out> of memory");
  ember_harness_fake_tool(variable, "printf 'node \\377\\n12:\\t\\n'");
  check("does not understand");

  g_setenv("EMBERSCOPE_TOOL_TIMEOUT", "0.2", TRUE);
  ember_harness_fake_tool(variable, "exec sleep 600");
  check("did not finish");
  g_unsetenv("EMBERSCOPE_TOOL_TIMEOUT");
  g_unsetenv(variable);
}

void
ember_harness_set_disk_full(gboolean full)
{
  struct rlimit limit;

  g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &limit));
  limit.rlim_cur = full ? 16 : limit.rlim_max;
  g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &limit));
}

static gboolean
activate_shortcut(GListModel *shortcuts, GtkWidget *widget, guint key)
{
  for (guint i = 0; i < g_list_model_get_n_items(shortcuts); i++) {
    g_autoptr(GtkShortcut) shortcut = g_list_model_get_item(shortcuts, i);
    GtkShortcutTrigger *trigger = gtk_shortcut_get_trigger(shortcut);

    if (GTK_IS_KEYVAL_TRIGGER(trigger) &&
        gtk_keyval_trigger_get_keyval(GTK_KEYVAL_TRIGGER(trigger)) == key &&
        gtk_keyval_trigger_get_modifiers(GTK_KEYVAL_TRIGGER(trigger)) == 0)
      return gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut), 0, widget,
                                          gtk_shortcut_get_arguments(shortcut));
  }
  return FALSE;
}

void
ember_harness_press_key(gpointer widget, guint key)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  gboolean handled = FALSE;

  for (guint i = 0; !handled && i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

    handled = GTK_IS_SHORTCUT_CONTROLLER(controller) &&
              activate_shortcut(G_LIST_MODEL(controller), widget, key);
  }
  g_assert_true(handled);
  ember_harness_wait();
}

gpointer
ember_harness_get_controller(gpointer widget, GType type)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

    if (G_OBJECT_TYPE(controller) == type)
      return controller;
  }
  g_assert_not_reached();
}

gpointer
ember_harness_find_controller(gpointer widget, const char *name)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);

    if (g_strcmp0(gtk_event_controller_get_name(controller), name) == 0)
      return controller;
  }
  g_assert_not_reached();
}
