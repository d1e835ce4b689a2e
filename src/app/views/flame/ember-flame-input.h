/* What the pointer and the keyboard do on an EmberFlameCanvas. */
#pragma once

#include "ember-flame-canvas.h"

/* Adds the event controllers, which last as long as @canvas. */
void ember_flame_connect_input(EmberFlameCanvas *canvas);
