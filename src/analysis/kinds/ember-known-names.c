#include "ember-known-names.h"

/* Longer than any entry. */
#define MAX_KEY 80

/* The names are separated by commas. One that ends in "*" is a prefix. Any other also matches with
 * arguments, a version or a member after it. */
typedef struct {
  EmberNameScopes scope;
  EmberFunctionKind kind;
  EmberFunctionRole role;
  const char *names;
} Group;

#define ALLOCATOR EMBER_KIND_RUNTIME, EMBER_ROLE_ALLOCATOR
#define COLLECTOR EMBER_KIND_RUNTIME, EMBER_ROLE_COLLECTOR
#define COMPILER EMBER_KIND_RUNTIME, EMBER_ROLE_COMPILER
#define RUNTIME EMBER_KIND_RUNTIME, EMBER_ROLE_NONE
#define LIBRARY EMBER_KIND_LIBRARY, EMBER_ROLE_NONE
#define LOCK EMBER_KIND_WAITING, EMBER_ROLE_LOCK
#define SLEEP EMBER_KIND_WAITING, EMBER_ROLE_SLEEP

static const Group groups[] = {
  /* C and C++ */
  { EMBER_SCOPE_SYSTEM, ALLOCATOR,
    "malloc,calloc,realloc,reallocarray,free,cfree,memalign,posix_memalign,aligned_alloc,valloc,"
    "int_malloc,int_free*,int_realloc,int_memalign,malloc_consolidate,malloc_trim,sysmalloc,"
    "systrim,unlink_chunk,tcache_*,je_*,rjem_*,mi_*,tc_*,g_malloc*,g_realloc*,g_free,g_slice_*" },
  { EMBER_SCOPE_ANYWHERE, ALLOCATOR, "operator new,operator delete,tcmalloc::*,scudo::*" },
  { EMBER_SCOPE_SYSTEM, COLLECTOR, "GC_*" },
  { EMBER_SCOPE_ANYWHERE, LOCK,
    "pthread_mutex_lock*,pthread_mutex_timedlock*,pthread_mutex_clocklock*,pthread_mutex_unlock*,"
    "pthread_mutex_trylock*,pthread_mutex_cond_lock*,pthread_rwlock_rdlock*,pthread_rwlock_wrlock*,"
    "pthread_rwlock_unlock*,pthread_spin_lock,lll_lock_*,lll_unlock_*,lll_mutex_*,gthread_mutex_*,"
    "std::mutex::lock,std::mutex::unlock,std::recursive_mutex::lock,std::shared_mutex::lock*,"
    "absl::Mutex::Lock*,g_mutex_lock*,g_mutex_unlock*,psynch_mutexwait,os_unfair_lock_lock*" },
  { EMBER_SCOPE_ANYWHERE, SLEEP,
    "pthread_cond_wait*,pthread_cond_timedwait*,pthread_cond_clockwait*,pthread_join,"
    "pthread_clockjoin*,pthread_barrier_wait,std::condition_variable::wait*,std::thread::join,"
    "std::this_thread::sleep*,g_cond_wait*,gomp_barrier_wait*,gomp_team_barrier_wait*,"
    "psynch_cvwait,WaitForSingleObject*,NtWaitFor*" },
  { EMBER_SCOPE_SYSTEM, SLEEP,
    "sleep,usleep,nanosleep,clock_nanosleep,pause,poll,ppoll,select,pselect,epoll_wait,"
    "epoll_pwait*,kevent,wait4,waitpid,waitid,sigwait,sigsuspend,sigtimedwait,sem_wait,"
    "sem_timedwait,new_sem_wait*,sched_yield" },
  { EMBER_SCOPE_SYSTEM, RUNTIME,
    "start_main*,start_call_main,start_thread,clone,clone3,dl_*,cxa_*,gxx_personality*,Unwind_*,"
    "run_exit_handlers" },
  { EMBER_SCOPE_ANYWHERE, RUNTIME, "(below main)" },
  { EMBER_SCOPE_SYSTEM, LIBRARY,
    "memcpy*,memmove*,memset*,memcmp*,memchr*,strlen*,strcmp*,strncmp*,strchr*,strcpy*,qsort*,"
    "msort_with_tmp,vfprintf*,IO_*,boost::*,absl::*" },

  /* Rust */
  { EMBER_SCOPE_ANYWHERE, ALLOCATOR,
    "rust_alloc*,rust_dealloc,rust_realloc,rdl_*,alloc::alloc::*" },
  { EMBER_SCOPE_ANYWHERE, LOCK,
    "std::sys::sync::mutex::*,std::sys::sync::rwlock::*,std::sys::unix::locks::futex_mutex::*,"
    "std::sys::unix::locks::futex_rwlock::*,parking_lot::raw_mutex::*,parking_lot::raw_rwlock::*" },
  { EMBER_SCOPE_ANYWHERE, SLEEP,
    "std::thread::sleep,std::thread::park*,std::sys::sync::condvar::*,"
    "std::sys::unix::locks::futex_condvar::*" },
  { EMBER_SCOPE_ANYWHERE, RUNTIME, "std::rt::*,std::panicking::*,tokio::runtime::*" },
  { EMBER_SCOPE_SYSTEM, LIBRARY, "std::*,core::*,alloc::*,hashbrown::*" },

  /* Go */
  { EMBER_SCOPE_SYSTEM, RUNTIME, "runtime.*,internal/runtime/*,aeshashbody,gogo" },
  { EMBER_SCOPE_SYSTEM, LIBRARY, "runtime/pprof.*" },
  { EMBER_SCOPE_ANYWHERE, ALLOCATOR,
    "runtime.mallocgc*,runtime.newobject,runtime.newarray,runtime.makeslice,runtime.nextFreeFast,"
    "runtime.(*mcache).*,runtime.(*mcentral).*,runtime.(*mheap).alloc*" },
  { EMBER_SCOPE_ANYWHERE, COLLECTOR,
    "runtime.gc*,runtime.GC,runtime.bgsweep,runtime.bgscavenge,runtime.sweepone,runtime.markroot*,"
    "runtime.scanobject,runtime.scanblock,runtime.scanstack,runtime.greyobject,runtime.findObject,"
    "runtime.wbBufFlush*,runtime.(*gcWork).*,runtime.(*sweepLocked).*,runtime._GC" },
  { EMBER_SCOPE_ANYWHERE, LOCK,
    "sync.(*Mutex).*,sync.(*RWMutex).*,internal/sync.(*Mutex).*,sync.runtime_Semacquire*,"
    "runtime.lock,runtime.lock2,runtime.unlock,runtime.unlock2" },
  { EMBER_SCOPE_ANYWHERE, SLEEP,
    "runtime.gopark*,runtime.notesleep,runtime.notetsleep*,runtime.futexsleep,runtime.usleep,"
    "runtime.netpoll,runtime.epollwait,time.Sleep,sync.(*Cond).Wait,sync.(*WaitGroup).Wait" },

  /* The JVM */
  { EMBER_SCOPE_JVM, COLLECTOR,
    "G1*,PS*,ZMark*,ZRelocate*,ZDriver*,ZBarrier*,Shenandoah*,DefNewGeneration*,GenMarkSweep*,"
    "MarkSweep*,ParallelCompact*,GenCollectedHeap::do_collection,VM_G1*,VM_GC*,VM_GenCollect*,"
    "VM_ParallelGC*,ConcurrentGCThread*,OopOopIterate*" },
  { EMBER_SCOPE_JVM, ALLOCATOR,
    "MemAllocator*,OptoRuntime::new_*,Runtime1::new_*,G1CollectedHeap::allocate_new_tlab,"
    "G1CollectedHeap::mem_allocate,G1CollectedHeap::attempt_allocation*" },
  { EMBER_SCOPE_JVM, COMPILER, "CompileBroker*,C2Compiler*,Compile::*,Compilation::*,Phase*" },
  { EMBER_SCOPE_JVM, LOCK,
    "ObjectMonitor::enter,ObjectMonitor::EnterI,ObjectMonitor::TrySpin,ObjectSynchronizer::enter,"
    "SharedRuntime::complete_monitor_locking*,InterpreterRuntime::monitorenter" },
  { EMBER_SCOPE_ANYWHERE, LOCK,
    "java.util.concurrent.locks.ReentrantLock*,java.util.concurrent.locks.ReentrantReadWriteLock*,"
    "java.util.concurrent.locks.StampedLock*" },
  { EMBER_SCOPE_ANYWHERE, SLEEP,
    "java.lang.Object.wait*,java.lang.Thread.sleep*,java.lang.Thread.join,sun.misc.Unsafe.park,"
    "jdk.internal.misc.Unsafe.park,java.util.concurrent.locks.LockSupport.park*,"
    "sun.nio.ch.EPoll.wait,sun.nio.ch.Net.poll" },
  { EMBER_SCOPE_SYSTEM, RUNTIME, "Interpreter,call_stub,itable stub,vtable stub,JavaCalls::*" },

  /* V8 */
  { EMBER_SCOPE_ANYWHERE, RUNTIME, "(program),v8::*,Builtins_*,Builtin:*,BytecodeHandler:*" },
  { EMBER_SCOPE_ANYWHERE, COLLECTOR,
    "(garbage collector),(garbage collection),MinorGC,MajorGC,V8.GC*,"
    "v8::internal::Heap::CollectGarbage,v8::internal::Heap::PerformGarbageCollection,"
    "v8::internal::Scaveng*,v8::internal::MarkCompact*,v8::internal::MinorMark*,"
    "v8::internal::ConcurrentMarking*,v8::internal::IncrementalMarking*,v8::internal::Sweeper*" },
  { EMBER_SCOPE_ANYWHERE, ALLOCATOR,
    "v8::internal::HeapAllocator*,v8::internal::Heap::AllocateRaw*,"
    "v8::internal::Runtime_AllocateIn*" },
  { EMBER_SCOPE_ANYWHERE, COMPILER,
    "v8::internal::compiler::*,v8::internal::maglev::*,v8::internal::Compiler::*" },

  /* Python and Ruby */
  { EMBER_SCOPE_SYSTEM, RUNTIME, "Py*,pymain_*,rb_*,vm_exec*,vm_call*,zend_*" },
  { EMBER_SCOPE_SYSTEM, ALLOCATOR,
    "PyObject_Malloc,PyObject_Calloc,PyObject_Realloc,PyObject_Free,PyMem_*,pymalloc_*" },
  { EMBER_SCOPE_SYSTEM, COLLECTOR,
    "gc_collect*,PyGC_Collect*,deduce_unreachable,move_unreachable,subtract_refs,visit_decref,"
    "visit_reachable,gc_mark*,gc_sweep*,garbage_collect,(marking),(sweeping)" },
  { EMBER_SCOPE_ANYWHERE, COLLECTOR, "<built-in method gc.collect>" },
  { EMBER_SCOPE_ANYWHERE, LOCK,
    "take_gil,PyThread_acquire_lock*,<method 'acquire' of '_thread.*,lock.acquire,RLock.acquire" },
  { EMBER_SCOPE_ANYWHERE, SLEEP,
    "<built-in method time.sleep>,<built-in method select.select>,<method 'poll' of 'select.*,"
    "<method 'control' of 'select.*,<built-in method posix.waitpid>,time.sleep,[await],"
    "Kernel#sleep" },

  /* What stands for a thread's time where perf has no stack for it. */
  { EMBER_SCOPE_ANYWHERE, EMBER_KIND_WAITING, EMBER_ROLE_NONE, "[pre-empted],[blocked]" },
  { EMBER_SCOPE_ANYWHERE, EMBER_KIND_UNKNOWN, EMBER_ROLE_NONE, "[running]" },

  /* Linux. Its spin locks occur in every profile, and only their slow paths mean contention. */
  { EMBER_SCOPE_KERNEL, EMBER_KIND_KERNEL, EMBER_ROLE_ALLOCATOR,
    "kmalloc*,kfree,kmem_cache_alloc*,kmem_cache_free*,alloc_pages*,free_pages*,vmalloc*" },
  { EMBER_SCOPE_KERNEL, EMBER_KIND_KERNEL, EMBER_ROLE_LOCK,
    "native_queued_spin_lock_slowpath,pv_queued_spin_lock_slowpath,queued_spin_lock_slowpath,"
    "queued_read_lock_slowpath,queued_write_lock_slowpath,osq_lock,mutex_spin_on_owner,"
    "mutex_lock_slowpath,rwsem_down_*,rwsem_spin_on_owner,futex_lock_pi" },
  { EMBER_SCOPE_KERNEL, SLEEP,
    "do_idle,default_idle*,cpu_idle*,cpuidle_*,arch_cpu_idle,intel_idle*,acpi_idle*,poll_idle,"
    "mwait_idle*,native_safe_halt,pv_native_safe_halt,io_schedule*,do_nanosleep,"
    "schedule_timeout*,schedule_hrtimeout*" },
};

typedef struct {
  char key[MAX_KEY];
  gsize length;
  gboolean is_prefix;
  const Group *group;
} Entry;

/* glibc has many names for one function: malloc, __libc_malloc, __GI___libc_malloc. */
static const char *
skip_alias_marks(const char *name)
{
  name += strspn(name, "_");
  if (g_str_has_prefix(name, "GI_"))
    name += strlen("GI") + strspn(name + strlen("GI"), "_");
  return g_str_has_prefix(name, "libc_") ? name + strlen("libc_") : name;
}

/* One spelling for "java.lang.Object.wait", "java/lang/Object.wait" and "Ljava/lang/Object;::wait".
 * Rust's "<alloc::vec::Vec<T> as Drop>::drop" counts as its type's. */
static gsize
make_key(const char *name, char key[MAX_KEY])
{
  gsize length = 0;

  name = skip_alias_marks(name);
  if (*name == '<' || g_str_has_prefix(name, "Ljava/") || g_str_has_prefix(name, "Ljdk/"))
    name++;
  for (; *name != '\0' && length < MAX_KEY - 1; name++) {
    const gboolean is_double_colon = name[0] == ':' && name[1] == ':';

    if (*name != ';')
      key[length++] = (char) (is_double_colon || *name == '/' ? '.' : *name);
    name += is_double_colon;
  }
  key[length] = '\0';
  return length;
}

static guint8
hash_start(const char *key)
{
  return (guint8) (key[0] == '\0' ? 0 : (guchar) key[0] * 31U + (guchar) key[1]);
}

/* An array of Entry, or NULL, for each hash_start(). */
static gpointer
index_entries(gpointer data)
{
  static GArray *buckets[G_MAXUINT8 + 1];

  for (const Group *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
    g_auto(GStrv) names = g_strsplit(group->names, ",", 0);

    for (char **name = names; *name != NULL; name++) {
      Entry entry = { .is_prefix = g_str_has_suffix(*name, "*"), .group = group };

      entry.length = make_key(*name, entry.key) - entry.is_prefix;

      GArray **bucket = &buckets[hash_start(entry.key)];

      if (*bucket == NULL)
        *bucket = g_array_new(FALSE, FALSE, sizeof(Entry));
      g_array_append_val(*bucket, entry);
    }
  }
  return buckets;
}

/* A short C name may also be a package or a Python function: "select.go", "poll (app.py:3)". */
static gboolean
ends_name(const Entry *entry, const char *rest)
{
  if (entry->is_prefix || *rest == '\0' || strchr("(@'", *rest) != NULL)
    return TRUE;
  if (entry->group->scope != EMBER_SCOPE_SYSTEM)
    return strchr(".<[ ", *rest) != NULL;
  return g_str_has_prefix(rest, ".part.") || g_str_has_prefix(rest, ".constprop.") ||
         g_str_has_prefix(rest, ".isra.") || g_str_has_prefix(rest, ".cold");
}

gboolean
ember_known_names_find(const char *name, EmberNameScopes scopes, EmberClassification *found)
{
  static GOnce once = G_ONCE_INIT;
  GArray *const *buckets = g_once(&once, index_entries, NULL);
  char key[MAX_KEY];
  const gsize length = make_key(name, key);
  const GArray *bucket = buckets[hash_start(key)];
  const Entry *best = NULL;

  for (guint i = 0; bucket != NULL && i < bucket->len; i++) {
    const Entry *entry = &g_array_index(bucket, Entry, i);

    if ((entry->group->scope & scopes) && entry->length <= length &&
        (best == NULL || entry->length > best->length) &&
        memcmp(key, entry->key, entry->length) == 0 && ends_name(entry, key + entry->length))
      best = entry;
  }
  if (best != NULL)
    *found = (EmberClassification){ (guint8) best->group->kind, (guint8) best->group->role };
  return best != NULL;
}
