/* What flamegraph.pl's --nameattr file gives the frames of a function: a link, a tooltip, an id, a
 * class and a few more attributes. Such a file is often made from the names in a profile, so
 * nothing in it is copied as markup, and nothing that could run a script or load a file is kept. */
#pragma once

#include "ember-basics.h"

typedef struct {
  char *title; /* replaces the tooltip; this and the next may be NULL */
  char *class_names;
  gboolean is_link;
  GString *markup; /* escaped attributes, each after a blank */
} EmberFrameAttributes;

typedef struct {
  GHashTable *by_name; /* EmberFrameAttributes, by the name as a folded file has it */
  guint n_dropped;     /* attributes that are not safe, or that cannot be read */
  guint first_dropped_line;
} EmberNameAttributes;

/* Each line of the UTF-8 @text is a name and KEY=VALUE pairs, with tabs between them. An error
 * starts with the number of its line. */
EmberNameAttributes *ember_name_attributes_parse(const char *text, GError **error);
void ember_name_attributes_free(EmberNameAttributes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberNameAttributes, ember_name_attributes_free)
