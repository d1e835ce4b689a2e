/* A small service with a planted leak. It serves as many requests as its argument says, one each
 * millisecond, and frees everything before it ends, so the leak shows only while it runs.
 *
 *   load_catalogue   holds 200 blocks of 1000 bytes from the start
 *   parse_request    one temporary block of 300 bytes for each request
 *   cache_page       keeps the last 50 pages, of 2000 bytes each
 *   remember_visit   the leak: 400 bytes for each request
 *   print_report     600,000 bytes for the 20 requests that follow the first half
 */
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

static void *catalogue[200];
static void *pages[50];
static void **visits;
static void *report;
static void *volatile sink;

KEEP static void
load_catalogue(void)
{
  for (int i = 0; i < 200; i++)
    catalogue[i] = malloc(1000);
}

KEEP static void
parse_request(void)
{
  sink = malloc(300);
  free(sink);
}

KEEP static void
cache_page(int request)
{
  void *page = malloc(2000);

  free(pages[request % 50]);
  pages[request % 50] = page;
}

KEEP static void
remember_visit(void)
{
  void **visit = malloc(400);

  *visit = visits;
  visits = visit;
}

KEEP static void
print_report(void)
{
  report = malloc(600000);
}

KEEP static void
serve(int request)
{
  parse_request();
  cache_page(request);
  remember_visit();
  usleep(1000);
}

int
main(int argc, char **argv)
{
  const int n_requests = atoi(argv[1]);

  load_catalogue();
  for (int request = 0; request < n_requests; request++) {
    if (request == n_requests / 2)
      print_report();
    if (request == n_requests / 2 + 20)
      free(report);
    serve(request);
  }
  usleep(30000);
  for (void **next; visits != NULL; visits = next) {
    next = *visits;
    free(visits);
  }
  for (int i = 0; i < 200; i++)
    free(catalogue[i]);
  for (int i = 0; i < 50; i++)
    free(pages[i]);
  return 0;
}
