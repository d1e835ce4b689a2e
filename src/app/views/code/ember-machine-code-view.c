#include "ember-machine-code-view.h"

#include "ember-tooltip-text.h"

#include <glib/gi18n.h>

/* objdump is usually done by then, and the listing is spared a flicker. */
#define PATIENCE_MILLISECONDS 100

struct _EmberMachineCodeView {
  EmberCodeView parent_instance;

  GtkLabel *object_label;
  /* For the costs alone, which are shown while a slow objdump runs. */
  guint interim_source;
  GCancellable *interim_job;
};

G_DEFINE_FINAL_TYPE(EmberMachineCodeView, ember_machine_code_view, EMBER_TYPE_CODE_VIEW)

static void
show_object(EmberMachineCodeView *self, const EmberAnnotation *annotation)
{
  const char *object = annotation->snapshot->profile->functions[annotation->function].object;
  g_autofree char *name = g_path_get_basename(object);

  gtk_label_set_label(self->object_label, *object != '\0' ? name : "");
  ember_set_tooltip(self->object_label, object);
}

static void
drop_interim(EmberMachineCodeView *self)
{
  g_clear_handle_id(&self->interim_source, g_source_remove);
  ember_job_cancel(&self->interim_job);
}

static void
show(EmberMachineCodeView *self, EmberCodeResult *result, gboolean more_follows)
{
  drop_interim(self);
  if (result->listing != NULL)
    show_object(self, result->listing->annotation);
  ember_code_view_show(EMBER_CODE_VIEW(self), result, more_follows);
}

static void
on_listed(gpointer owner, gpointer result, const GError *error)
{
  /* Otherwise the disassembly was cancelled, and these costs are out of date. */
  if (ember_view_is_running(owner))
    show(owner, result, TRUE);
  else
    ember_code_result_free(result);
}

static gboolean
list_costs_meanwhile(gpointer data)
{
  static const EmberJobType job = {
    ember_code_list_addresses,
    on_listed,
    ember_code_request_free,
    ember_code_result_free,
  };
  EmberMachineCodeView *self = data;
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));

  self->interim_source = 0;
  if (ember_view_is_running(EMBER_VIEW(self)) &&
      ember_selection_get_function(ember_document_get_selection(document)) != EMBER_NONE)
    ember_job_start(&self->interim_job, &job, self, ember_code_view_create_request(data));
  return G_SOURCE_REMOVE;
}

static void
on_disassembled(gpointer owner, gpointer result, const GError *error)
{
  show(owner, result, FALSE);
}

static void
ember_machine_code_view_load(EmberCodeView *view, EmberCodeRequest *request)
{
  static const EmberJobType job = {
    ember_code_disassemble,
    on_disassembled,
    ember_code_request_free,
    ember_code_result_free,
  };
  const EmberListing *shown =
      ember_listing_view_get_listing(ember_code_view_get_listing_view(view));
  EmberMachineCodeView *self = EMBER_MACHINE_CODE_VIEW(view);

  drop_interim(self);
  /* For new costs of the same function, the old text is better than none meanwhile. */
  if (shown == NULL || shown->annotation->function != request->function)
    self->interim_source = g_timeout_add(PATIENCE_MILLISECONDS, list_costs_meanwhile, self);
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
    ember_view_show_lack(view, "application-x-executable-symbolic",
                         _("No Addresses in This Profile"), EMBER_LACKS_ADDRESSES);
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
