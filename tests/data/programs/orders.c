#include <pthread.h>
static volatile unsigned long sink;
__attribute__((noinline)) void burn(long n) { for (long i = 0; i < n; i++) sink += i * i; }
__attribute__((noinline)) void pack(void) { burn(4000000); }
__attribute__((noinline)) void ship(void) { burn(12000000); }
void *courier(void *unused) { ship(); return unused; }
int main(void) { pthread_t t; pthread_create(&t, 0, courier, 0); pack(); ship(); pthread_join(t, 0); return 0; }
