#include "ember-basics.h"

G_DEFINE_QUARK(ember - error - quark, ember_error)
