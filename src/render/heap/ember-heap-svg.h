/* The heap over time as a picture that can be exported. */
#pragma once

#include "ember-heap-painter.h"
#include "ember-picture.h"

/* It keeps what it needs of @painter: the times on show, the choice and the matches. */
EmberPicture *ember_heap_picture_new(const EmberHeapPainter *painter);
