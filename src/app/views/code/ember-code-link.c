#include "ember-code-link.h"

static EmberSelection *
get_selection(EmberCodeView *view)
{
  return ember_document_get_selection(ember_view_get_document(EMBER_VIEW(view)));
}

/* NULL unless it is that of the selected function. */
static const EmberListing *
get_listing(EmberCodeView *view)
{
  const EmberListing *listing =
      ember_listing_view_get_listing(ember_code_view_get_listing_view(view));

  if (listing == NULL ||
      listing->annotation->function != ember_selection_get_function(get_selection(view)))
    return NULL;
  return listing;
}

void
ember_code_link_lead(EmberCodeLink *self, EmberCodeView *view)
{
  const guint32 row = ember_listing_view_get_row(ember_code_view_get_listing_view(view));

  if (self->is_busy || row == EMBER_NONE || get_listing(view) == NULL ||
      gtk_widget_get_focus_child(GTK_WIDGET(view)) == NULL)
    return;

  const EmberPosition *position = &ember_listing_get_row(get_listing(view), row)->position;

  if (position->file == NULL || (position->line == 0 && position->address == 0))
    return;
  self->is_busy = TRUE;
  ember_selection_set_position(get_selection(view), position);
  self->is_busy = FALSE;
}

/* The first of the heaviest instructions at @wanted, or NULL. */
static const EmberPosition *
find_instruction(const EmberDisassembly *code, const EmberPosition *wanted)
{
  const EmberAnnotationEntry *best = NULL;

  for (guint32 i = 0; i < code->n_instructions; i++) {
    const EmberInstruction *instruction = &code->instructions[i];

    if (ember_instruction_is_at(instruction, wanted) &&
        (best == NULL || instruction->entry.inclusive > best->inclusive))
      best = &instruction->entry;
  }
  return best != NULL ? &best->position : NULL;
}

static void
go_to_line(EmberCodeView *view, const EmberAnnotation *annotation, const EmberPosition *wanted)
{
  for (guint32 i = 0; wanted->line != 0 && i < annotation->n_files; i++) {
    if (g_str_equal(annotation->files[i].path, wanted->file)) {
      ember_code_view_go_to(view, (EmberPosition){ annotation->files[i].path, wanted->line });
      return;
    }
  }
}

void
ember_code_link_catch_up(EmberCodeLink *self, EmberCodeView *view)
{
  const EmberPosition *wanted = ember_selection_get_position(get_selection(view));
  const EmberListing *listing = get_listing(view);

  if (!self->is_behind || wanted == NULL || listing == NULL)
    return;
  self->is_behind = FALSE;
  self->is_busy = TRUE;
  if (listing->disassembly == NULL) {
    go_to_line(view, listing->annotation, wanted);
  } else {
    const EmberPosition *found = find_instruction(listing->disassembly, wanted);

    if (found != NULL)
      ember_code_view_go_to(view, *found);
  }
  self->is_busy = FALSE;
}

void
ember_code_link_notice(EmberCodeLink *self, EmberCodeView *view)
{
  self->is_behind = !self->is_busy;
  if (gtk_widget_get_mapped(GTK_WIDGET(view)) && !ember_view_is_running(EMBER_VIEW(view)))
    ember_code_link_catch_up(self, view);
}
