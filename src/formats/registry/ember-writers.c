#include "ember-writers.h"

#define FOR_EACH_WRITER(ROW) ROW(folded) ROW(callgrind) ROW(pprof) ROW(speedscope)

#define DECLARE(id) extern const EmberWriter ember_writer_##id;
#define LIST(id) &ember_writer_##id,

FOR_EACH_WRITER(DECLARE)

const EmberWriter *const *
ember_writers_get_all(void)
{
  static const EmberWriter *const rows[] = { FOR_EACH_WRITER(LIST) NULL };

  return rows;
}
