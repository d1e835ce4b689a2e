#include "ember-arena.h"

/* Enough for blocks to be prepared ahead, with one piece that is larger than any block. */
static void
test_pieces_do_not_overlap(void)
{
  enum {
    N_PIECES = 400
  };
  EmberArena arena = { 0 };
  guint8 *pieces[N_PIECES];
  gsize sizes[N_PIECES];

  for (guint at = 0; at < N_PIECES; at++) {
    sizes[at] = at == 350 ? 5 << 20 : 1 + at * 401;
    pieces[at] = memset(ember_arena_alloc(&arena, sizes[at]), (guint8) at, sizes[at]);
    g_assert_cmpuint((gsize) pieces[at] % sizeof(guint64), ==, 0);
  }
  for (guint at = 0; at < N_PIECES; at++) {
    g_assert_cmpuint(pieces[at][0], ==, (guint8) at);
    g_assert_cmpuint(pieces[at][sizes[at] - 1], ==, (guint8) at);
  }
  ember_arena_clear(&arena);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/arena/pieces-do-not-overlap", test_pieces_do_not_overlap);
  return g_test_run();
}
