/* The Timeline tab. It shows the heap over time if the document has one, and else the threads. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_TIMELINE_PAGE (ember_timeline_page_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelinePage, ember_timeline_page, EMBER, TIMELINE_PAGE, EmberView)
