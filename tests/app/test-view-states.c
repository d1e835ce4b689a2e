#include "ember-harness.h"

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  return ember_harness_run();
}
