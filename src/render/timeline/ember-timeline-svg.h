/* A timeline as a picture for export: the times that are on screen, and all of the tracks. */
#pragma once

#include "ember-drawing.h"
#include "ember-timeline-scene.h"

/* Copies what it needs of @scene, which has a viewport, a palette and perhaps matches. Functions
 * are written under their full names. */
EmberDrawing *ember_timeline_drawing_new(const EmberTimelineScene *scene);
