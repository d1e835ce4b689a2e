#include "ember-perf-chain.h"

#define CONTEXT_USER_DEFERRED ((guint64) -640)
/* Stands for a frame of a guest or a hypervisor, whose code the recording does not describe. */
#define FOREIGN_ADDRESS 0U

void
ember_perf_chain_clear(EmberPerfChain *self)
{
  g_free(self->addresses);
  *self = (EmberPerfChain){ 0 };
}

static inline void
append(EmberPerfChain *self, guint64 address)
{
  EMBER_RESERVE(self->addresses, self->length, self->capacity);
  self->addresses[self->length++] = address;
}

static void
insert(EmberPerfChain *self, guint32 place, guint64 address)
{
  append(self, address);
  memmove(self->addresses + place + 1, self->addresses + place,
          (self->length - 1 - place) * sizeof address);
  self->addresses[place] = address;
}

/* Appends the addresses up to the next mark of context. The first is where the code was
 * interrupted, and the others are return addresses. Returns the mark, or 0 at the end. */
static guint64
append_up_to_mark(EmberPerfChain *self, EmberPerfCursor *words)
{
  const guint32 n_words = (guint32) (ember_perf_count_left(words) / sizeof(guint64));
  const gboolean swaps = words->swaps;
  const guint8 *source = words->at;
  guint64 word = 0;
  guint32 count = 0;

  EMBER_RESERVE(self->addresses, self->length + n_words, self->capacity);
  for (guint64 *added = self->addresses + self->length; count < n_words; count++) {
    memcpy(&word, source + count * sizeof word, sizeof word);
    if (G_UNLIKELY(swaps))
      word = __builtin_bswap64(word);
    if (G_UNLIKELY(word >= (guint64) PERF_CONTEXT_MAX))
      break;
    added[count] = word - (count > 0 && word != 0);
  }
  self->length += count;
  ember_perf_take(words, count + 1, sizeof word);
  return count < n_words ? word : 0;
}

static void
append_marked(EmberPerfChain *self, EmberPerfCursor words, guint64 context)
{
  while (ember_perf_count_left(&words) > 0) {
    const guint32 start = self->length;
    const guint64 mark = append_up_to_mark(self, &words);

    if (context != (guint64) PERF_CONTEXT_USER) {
      /* No kernel frame is outside the program's. */
      if (start > self->n_in_kernel)
        self->length = start;
      else
        self->n_in_kernel = self->length;
      for (guint32 i = start; context != (guint64) PERF_CONTEXT_KERNEL && i < self->length; i++)
        self->addresses[i] = FOREIGN_ADDRESS;
    }
    if (mark == CONTEXT_USER_DEFERRED)
      self->cookie = ember_perf_take_u64(&words);
    context = mark;
  }
}

/* With --call-graph lbr the CPU lists the calls that have not returned. */
static void
append_branches(EmberPerfChain *self, EmberPerfCursor branches)
{
  const gboolean has_leaf = self->length > self->n_in_kernel;

  self->length = self->n_in_kernel + has_leaf;
  while (ember_perf_count_left(&branches) > 0) {
    const guint64 from = ember_perf_take_u64(&branches);
    const guint64 to = ember_perf_take_u64(&branches);

    ember_perf_take_u64(&branches); /* flags */
    if (self->length == self->n_in_kernel)
      append(self, to);
    append(self, from);
  }
}

static void
append_unwound(EmberPerfChain *self, const EmberPerfEntry *entry, const EmberPerfSample *sample)
{
  self->length = self->n_in_kernel;
  for (guint i = 0; i < entry->unwound->len; i++)
    append(self, g_array_index(entry->unwound, guint64, i));
  self->is_cut = entry->dump_was_short && sample->stack_is_full;
}

static void
insert_leaf_caller(EmberPerfChain *self, guint64 caller)
{
  const guint32 place = self->n_in_kernel + 1;

  if (caller != 0 && (place == self->length || self->addresses[place] != caller))
    insert(self, place, caller);
}

/* The self cost belongs to the sampled instruction, as in perf report. The chain may lack it. With
 * a precise event it starts at an instruction a little later, even one in the kernel. */
static void
put_leaf(EmberPerfChain *self, guint64 ip, gboolean is_in_kernel, gboolean is_precise)
{
  if (!is_in_kernel && self->n_in_kernel > 0) {
    self->length -= self->n_in_kernel;
    memmove(self->addresses, self->addresses + self->n_in_kernel, self->length * sizeof ip);
    self->n_in_kernel = 0;
  }
  if ((is_in_kernel ? self->n_in_kernel : self->length) > 0 &&
      (is_precise || self->addresses[0] == ip)) {
    self->addresses[0] = ip;
  } else {
    insert(self, 0, ip);
    self->n_in_kernel += is_in_kernel;
  }
}

void
ember_perf_chain_read(EmberPerfChain *self, EmberPerfDumps *dumps, const EmberPerfEntry *entry,
                      const EmberPerfSample *sample, const EmberPerfCursor *deferred)
{
  const EmberPerfAttr *attr = entry->origin.attr;
  const guint mode = entry->record.misc & PERF_RECORD_MISC_CPUMODE_MASK;

  *self = (EmberPerfChain){ .addresses = self->addresses, .capacity = self->capacity };
  append_marked(self, sample->chain,
                mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER);
  if (deferred != NULL)
    append_marked(self, *deferred, PERF_CONTEXT_USER);

  if (entry->unwound != NULL && entry->unwound->len > 0)
    append_unwound(self, entry, sample);
  else if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
    append_branches(self, sample->branches);
  else if (attr->user_registers != 0 && self->length > self->n_in_kernel)
    insert_leaf_caller(self, ember_perf_dumps_find_leaf_caller(dumps, entry, sample,
                                                               self->addresses[self->n_in_kernel]));

  if (!sample->has_ip)
    return;
  if (mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_USER)
    put_leaf(self, sample->ip, mode == PERF_RECORD_MISC_KERNEL, attr->is_precise);
  else if (self->length == 0)
    put_leaf(self, FOREIGN_ADDRESS, TRUE, FALSE);
}
