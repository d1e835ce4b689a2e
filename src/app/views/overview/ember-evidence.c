#include "ember-evidence.h"

#include <glib/gi18n.h>

EmberEvidence
ember_evidence_for_finding(const EmberOverviewFinding *finding)
{
  return (EmberEvidence){
    .function = finding->path != NULL ? finding->callee : finding->function,
    .path = finding->path != NULL ? g_array_ref(finding->path) : NULL,
    .event = finding->metric != NULL ? finding->event->name : NULL,
    .parts = finding->parts != NULL ? g_array_ref(finding->parts) : NULL,
    .page = finding->kind == EMBER_FINDING_PAUSES ? "timeline" : NULL,
    .is_symbols = finding->object != NULL,
  };
}

void
ember_evidence_clear(EmberEvidence *self)
{
  g_clear_pointer(&self->path, g_array_unref);
  g_clear_pointer(&self->parts, g_array_unref);
}

const char *
ember_evidence_describe(const EmberEvidence *self)
{
  if (self->is_symbols)
    return _("Show the objects without symbols");
  if (self->position.line != 0)
    return _("Show in the source");
  if (self->page != NULL)
    return _("Show on the timeline");
  if (self->parts != NULL)
    return _("Count only this in the flame graph");
  if (self->object != NULL)
    return _("Focus the flame graph on this object");
  return self->event != NULL ? _("Show the flame graph of this event")
                             : _("Show in the flame graph");
}

static void
count_only(EmberDocument *document, const GArray *parts)
{
  g_autofree guint8 *active = g_new0(guint8, ember_document_get_profile(document)->n_parts);

  for (guint i = 0; i < parts->len; i++)
    active[g_array_index(parts, guint32, i)] = TRUE;
  ember_document_set_active_parts(document, active);
}

void
ember_evidence_show(const EmberEvidence *self, EmberView *view)
{
  EmberDocument *document = ember_view_get_document(view);
  EmberSelection *selection = ember_document_get_selection(document);

  if (self->is_symbols) {
    gtk_widget_activate_action(GTK_WIDGET(view), "win.symbols", NULL);
    return;
  }
  if (self->path != NULL)
    ember_selection_set_path(selection, self->path);
  else if (self->function != EMBER_NONE)
    ember_selection_set_function(selection, self->function);
  if (self->position.line != 0)
    ember_selection_set_position(selection, &self->position);

  if (self->event != NULL)
    ember_document_set_event(document, self->event);
  if (self->parts != NULL)
    count_only(document, self->parts);
  if (self->object != NULL) {
    g_autoptr(EmberFilter) filter =
        ember_filter_new_exact(EMBER_FILTER_FOCUS, EMBER_FIELD_OBJECT, self->object);

    ember_document_add_filter(document, filter);
  }
  gtk_widget_activate_action(GTK_WIDGET(view), "win.page", "s",
                             self->page != NULL ? self->page : "flame-graph");
}
