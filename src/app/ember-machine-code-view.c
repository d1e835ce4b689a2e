#include "ember-machine-code-view.h"

#include <glib/gi18n.h>

/* objdump is usually done by then, and the listing is spared a flicker. */
#define PATIENCE_MILLISECONDS 70

struct _EmberMachineCodeView {
  EmberCodeView parent_instance;

  GtkLabel *object_label;
  EmberCodeResult *interim; /* the costs alone, for while objdump runs */
  guint interim_source;
};

G_DEFINE_FINAL_TYPE(EmberMachineCodeView, ember_machine_code_view, EMBER_TYPE_CODE_VIEW)

static void
show_object(EmberMachineCodeView *self, const EmberAnnotation *annotation)
{
  const char *object = annotation->snapshot->profile->functions[annotation->function].object;
  g_autofree char *name = g_path_get_basename(object);

  gtk_label_set_label(self->object_label, *object != '\0' ? name : "");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->object_label), object);
}

static void
drop_interim(EmberMachineCodeView *self)
{
  g_clear_handle_id(&self->interim_source, g_source_remove);
  g_clear_pointer(&self->interim, ember_code_result_free);
}

static void
show(EmberMachineCodeView *self, EmberCodeResult *result, gboolean more_follows)
{
  drop_interim(self);
  if (result->sheet != NULL)
    show_object(self, result->sheet->annotation);
  ember_code_view_show(EMBER_CODE_VIEW(self), result, more_follows);
}

static gboolean
show_interim(gpointer data)
{
  EmberMachineCodeView *self = data;

  self->interim_source = 0;
  /* Otherwise the job was cancelled, and these costs are out of date. */
  if (ember_view_is_running(EMBER_VIEW(self)))
    show(self, g_steal_pointer(&self->interim), TRUE);
  drop_interim(self);
  return G_SOURCE_REMOVE;
}

static void
on_disassembled(gpointer owner, gpointer result, const GError *error)
{
  if (result != NULL)
    show(owner, result, FALSE);
}

static void
on_listed(gpointer owner, gpointer data, const GError *error)
{
  static const EmberJobType job = {
    ember_code_disassemble,
    on_disassembled,
    ember_code_request_free,
    ember_code_result_free,
  };
  const EmberSheet *shown = ember_listing_get_sheet(ember_code_view_get_listing(owner));
  EmberMachineCodeView *self = owner;
  EmberCodeResult *result = data;
  const EmberAnnotation *annotation;
  EmberCodeRequest *request;

  if (result == NULL || result->sheet == NULL) {
    on_disassembled(owner, result, error);
    return;
  }
  annotation = result->sheet->annotation;
  request = ember_code_request_new(ember_view_get_document(owner));
  request->annotation = ember_annotation_ref(annotation);
  request->function = annotation->function;
  ember_view_run(owner, &job, request);

  /* For new figures of the same function, the old text is better than none meanwhile. */
  if (shown != NULL && shown->annotation->function == annotation->function) {
    ember_code_result_free(result);
  } else {
    self->interim = result;
    self->interim_source = g_timeout_add(PATIENCE_MILLISECONDS, show_interim, self);
  }
}

static void
ember_machine_code_view_load(EmberCodeView *view, EmberCodeRequest *request)
{
  static const EmberJobType job = {
    ember_code_list_addresses,
    on_listed,
    ember_code_request_free,
    ember_code_result_free,
  };

  drop_interim(EMBER_MACHINE_CODE_VIEW(view));
  ember_view_run(EMBER_VIEW(view), &job, request);
}

static void
ember_machine_code_view_explain_nothing(EmberCodeView *code_view)
{
  EmberView *view = EMBER_VIEW(code_view);

  if (ember_document_get_profile(ember_view_get_document(view))->features & EMBER_HAS_ADDRESSES) {
    ember_view_show_empty(
        view, "application-x-executable-symbolic", _("No Addresses for This Function"),
        _("The profile has costs by instruction only for other functions."), NULL);
  } else {
    ember_view_show_empty(
        view, "application-x-executable-symbolic", _("No Addresses in This Profile"),
        _("To see the cost of each instruction, record with perf or like this:"),
        "valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes ./program");
  }
}

static void
ember_machine_code_view_dispose(GObject *object)
{
  drop_interim(EMBER_MACHINE_CODE_VIEW(object));
  G_OBJECT_CLASS(ember_machine_code_view_parent_class)->dispose(object);
}

static void
ember_machine_code_view_class_init(EmberMachineCodeViewClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_machine_code_view_dispose;
  EMBER_CODE_VIEW_CLASS(klass)->load = ember_machine_code_view_load;
  EMBER_CODE_VIEW_CLASS(klass)->explain_nothing = ember_machine_code_view_explain_nothing;
}

static void
ember_machine_code_view_init(EmberMachineCodeView *self)
{
  g_autoptr(GMenu) options = g_menu_new();

  g_menu_append(options, _("_Intel Syntax"), "code.intel-syntax");
  g_menu_append(options, _("Show _Bytes"), "code.show-instruction-bytes");
  self->object_label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->object_label), "dim-label");
  ember_code_view_set_up(EMBER_CODE_VIEW(self), _("Machine Code"), GTK_WIDGET(self->object_label),
                         G_MENU_MODEL(options));
}
