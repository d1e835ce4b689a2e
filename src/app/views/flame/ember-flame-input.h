/* What the pointer and the keyboard do on an EmberFlameCanvas. */
#pragma once

#include "ember-flame-canvas.h"

void ember_flame_connect_input(EmberFlameCanvas *canvas);
