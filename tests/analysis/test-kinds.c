#include "ember-builder.h"
#include "ember-function-kind.h"
#include "ember-test.h"

#define LIBC "/usr/lib/x86_64-linux-gnu/libc.so.6"
#define OWN EMBER_KIND_OWN, EMBER_ROLE_NONE
#define LIBRARY EMBER_KIND_LIBRARY, EMBER_ROLE_NONE
#define RUNTIME EMBER_KIND_RUNTIME, EMBER_ROLE_NONE
#define ALLOCATOR EMBER_KIND_RUNTIME, EMBER_ROLE_ALLOCATOR
#define COLLECTOR EMBER_KIND_RUNTIME, EMBER_ROLE_COLLECTOR
#define LOCK EMBER_KIND_WAITING, EMBER_ROLE_LOCK
#define SLEEP EMBER_KIND_WAITING, EMBER_ROLE_SLEEP

static const struct {
  EmberFunctionKind kind;
  EmberFunctionRole role;
  const char *name;
  const char *file;
  const char *object;
  EmberFunctionFlags flags;
} cases[] = {
  { OWN, "main", "/home/user/shop/main.c", "/home/user/shop/shop" },
  { OWN, "work", "", "" },
  { OWN, "start", "", "" },
  { OWN, "free", "/home/user/shop/pool.c", "/home/user/shop/shop" },
  { OWN, "freeze", "", "" },
  { OWN, "diff_tree", "", "/usr/bin/git" },
  { LIBRARY, "0x1234", "", "/usr/bin/less" },
  { LIBRARY, "std::sort<int*>", "/usr/include/c++/12/bits/stl_algo.h", "/usr/bin/git" },
  { LIBRARY, "__memmove_avx_unaligned_erms", "", "" },
  { ALLOCATOR, "__GI___libc_malloc", "./malloc/malloc.c", LIBC },
  { ALLOCATOR, "_int_free'2", "", "" },
  { ALLOCATOR, "unlink_chunk.constprop.0", "", LIBC },
  { ALLOCATOR, "operator new[](unsigned long)", "", "/usr/lib/libstdc++.so.6" },
  { ALLOCATOR, "arena_bin_malloc", "", "/usr/lib/libjemalloc.so.2" },
  { RUNTIME, "__libc_start_main@@GLIBC_2.34", "", LIBC },
  { RUNTIME, "_start", "", "/home/user/shop/shop" },
  { LOCK, "___pthread_mutex_lock", "", LIBC },
  { SLEEP, "epoll_wait", "", LIBC },
  { LIBRARY, "do_lookup_x", "./elf/./elf/dl-lookup.c", "" },
  { EMBER_KIND_WAITING, EMBER_ROLE_NONE, "[pre-empted]", "", "" },

  { ALLOCATOR, "<alloc::alloc::Global as core::alloc::Allocator>::allocate", "", "" },
  { LIBRARY, "<alloc::vec::Vec<T> as core::ops::drop::Drop>::drop", "", "" },
  { LOCK, "std::sys::sync::mutex::futex::Mutex::lock_contended", "", "" },
  { OWN, "core::Engine::step", "/home/user/game/core/engine.cpp", "" },

  { ALLOCATOR, "runtime.mallocgc", "runtime/malloc.go", "/home/user/shop" },
  { COLLECTOR, "runtime.gcBgMarkWorker.func2", "/opt/go/src/runtime/mgc.go", "" },
  { RUNTIME, "runtime.memmove", "/opt/go/src/runtime/memmove_amd64.s", "" },
  { LOCK, "sync.(*Mutex).lockSlow", "sync/mutex.go", "" },
  { LIBRARY, "encoding/json.Marshal", "encoding/json/encode.go", "" },
  { LIBRARY, "cmpbody", "internal/bytealg/compare_amd64.s", "" },
  { OWN, "example.org/shop/internal/cart.Add", "/src/internal/cart/cart.go", "" },

  { COLLECTOR, "G1ParScanThreadState::trim_queue", "", "libjvm.so", EMBER_FUNCTION_NATIVE },
  { OWN, "PSolver::run", "", "" },
  { EMBER_KIND_RUNTIME, EMBER_ROLE_COMPILER, "PhaseChaitin::Split", "", "/opt/jdk/libjvm.so" },
  { SLEEP, "Ljava/lang/Object;::wait", "", "" },
  { LOCK, "java/util/concurrent/locks/ReentrantLock$Sync.lock", "", "" },
  { LIBRARY, "java.util.HashMap.get", "java/util/HashMap.java", "", EMBER_FUNCTION_LIBRARY },

  { OWN, "select", "/srv/app/query.js", "", EMBER_FUNCTION_BY_POSITION },
  { LIBRARY, "RegExp: a+", "", "", EMBER_FUNCTION_BY_POSITION },
  { RUNTIME, "Module._load", "node:internal/modules/cjs/loader", "", EMBER_FUNCTION_BY_POSITION },
  { COLLECTOR, "(garbage collector)", "", "", EMBER_FUNCTION_BY_POSITION },
  { SLEEP, "(idle)", "", "", EMBER_FUNCTION_BY_POSITION },

  { RUNTIME, "list_sort_impl", "", "/usr/bin/python3.11" },
  { COLLECTOR, "gc_collect_main", "", "/usr/bin/python3.11" },
  { LOCK, "<method 'acquire' of '_thread.lock' objects>", "~", "" },
  { SLEEP, "wait (threading.py:320)", "", "" },
  { OWN, "poll (app.py:3)", "", "" },

  { EMBER_KIND_KERNEL, EMBER_ROLE_NONE, "poll", "", "", EMBER_FUNCTION_KERNEL },
  { EMBER_KIND_KERNEL, EMBER_ROLE_LOCK, "osq_lock", "", "[kernel.kallsyms]" },
  { SLEEP, "pv_native_safe_halt", "", "", EMBER_FUNCTION_KERNEL },
  { EMBER_KIND_UNKNOWN, EMBER_ROLE_NONE, "[unknown]", "", "[unknown]" },
};

static void
test_classes(void)
{
  g_autoptr(EmberBuilder) builder = ember_builder_new(EMBER_KEEP_ALL);
  guint32 ids[G_N_ELEMENTS(cases)];

  ember_builder_get_profile(builder)->command = "git log -p";
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const EmberFunctionText function = { .name = ember_text(cases[i].name),
                                         .file = ember_text(cases[i].file),
                                         .object = ember_text(cases[i].object),
                                         .flags = cases[i].flags };

    ids[i] = ember_builder_add_function(builder, &function);
  }

  g_autoptr(EmberProfile) profile = ember_builder_finish(g_steal_pointer(&builder), NULL);
  const EmberClassification *classes = ember_profile_classify_functions(profile);

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const EmberClassification found = classes[ids[i]];

    if (found.kind != cases[i].kind || found.role != cases[i].role)
      g_test_fail_printf("%s has kind %d and role %d", cases[i].name, found.kind, found.role);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/kinds/classes", test_classes);
  return g_test_run();
}
