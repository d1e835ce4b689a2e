/* A timeline as a picture for export: the times that are on screen, and all of the tracks. */
#pragma once

#include "ember-picture.h"
#include "ember-timeline-painter.h"

/* Copies what it needs of @painter, which has a viewport, a palette and perhaps matches. Functions
 * are written under their full names. */
EmberPicture *ember_timeline_picture_new(const EmberTimelinePainter *painter);
