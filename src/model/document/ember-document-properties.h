/* The fields of an Analysis that EmberDocument offers as properties, so that controls and settings
 * can be bound to them. Only ember-document.c includes this. */
#pragma once

#include "ember-analysis.h"

/* Their ids count up from @first_id. The two calls below take an id less that. */
void ember_document_properties_install(GObjectClass *klass, guint first_id);
void ember_document_properties_get(const EmberAnalysis *analysis, guint index, GValue *value);
void ember_document_properties_set(EmberAnalysis *analysis, guint index, const GValue *value);
/* Notifies those in which @before and @after differ. */
void ember_document_properties_notify(GObject *document, const EmberAnalysis *before,
                                      const EmberAnalysis *after);
