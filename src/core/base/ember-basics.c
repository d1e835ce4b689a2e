#include "ember-basics.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

/* Below this, a last huge page that is hardly used would be too large a share. */
#define LARGE_ARRAY_BYTES ((gsize) 4 << 20)

/* G_DEFINE_QUARK() keeps the result without a lock, and readers on several threads would race. */
GQuark
ember_error_quark(void)
{
  return g_quark_from_static_string("ember-error-quark");
}

guint
ember_count_cores(void)
{
  cpu_set_t cores;

  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint) CPU_COUNT(&cores)
                                                         : g_get_num_processors();
}

static gpointer
advise_huge_pages(char *array, gsize size)
{
  if (size >= LARGE_ARRAY_BYTES) {
    const gsize offset = (guintptr) array % (gsize) getpagesize();

    madvise(array - offset, offset + size, MADV_HUGEPAGE);
  }
  return array;
}

gpointer
ember_alloc_array(gsize length, gsize cell_size)
{
  return advise_huge_pages(g_malloc0_n(length, cell_size), length * cell_size);
}

gpointer
ember_resize_array(gpointer array, gsize length, gsize cell_size)
{
  return advise_huge_pages(g_realloc_n(array, length, cell_size), length * cell_size);
}
