#include "ember-site-table.h"

void
ember_site_table_init(EmberSiteTable *self, const EmberSnapshot *snapshot, guint32 function,
                      EmberDetail detail)
{
  *self = (EmberSiteTable){
    .snapshot = snapshot,
    .function = function,
    .detail = detail,
    .sites = g_array_new(FALSE, FALSE, sizeof(EmberSite)),
    .calls = g_array_new(FALSE, FALSE, sizeof(EmberSiteCall)),
    .jumps = g_array_new(FALSE, FALSE, sizeof(EmberJump)),
  };
}

void
ember_site_table_clear(EmberSiteTable *self)
{
  g_clear_pointer(&self->sites, g_array_unref);
  g_clear_pointer(&self->calls, g_array_unref);
  g_clear_pointer(&self->jumps, g_array_unref);
  ember_id_table_clear(&self->site_index);
  ember_id_table_clear(&self->call_index);
  ember_id_table_clear(&self->jump_index);
}

/* What tells one site from another: the file and line, or the address. */
static EmberPlace
get_identity(const EmberSiteTable *self, EmberPlace place)
{
  if (self->detail == EMBER_BY_INSTRUCTION)
    return (EmberPlace){ .address = place.address };
  return (EmberPlace){ .file = place.file, .line = place.line };
}

static gboolean
is_same_place(const EmberSiteTable *self, EmberPlace first, EmberPlace second)
{
  if (self->detail == EMBER_BY_INSTRUCTION)
    return first.address == second.address;
  return first.file == second.file && first.line == second.line;
}

static guint32
hash_place(const EmberSiteTable *self, EmberPlace place)
{
  const EmberPlace identity = get_identity(self, place);

  return ember_hash_pair((guintptr) identity.file ^ identity.address, identity.line);
}

static gboolean
matches_site(guint32 id, gconstpointer key, gconstpointer table)
{
  return is_same_place(table, ember_site_table_get_site(table, id)->place,
                       *(const EmberPlace *) key);
}

guint32
ember_site_table_add_site(EmberSiteTable *self, EmberPlace place)
{
  const guint32 hash = hash_place(self, place);
  guint32 id = ember_id_table_find(&self->site_index, hash, matches_site, &place, self);

  if (id == EMBER_NONE) {
    const EmberSite site = {
      .place = self->detail == EMBER_BY_LINE ? get_identity(self, place) : place,
    };

    id = self->sites->len;
    g_array_append_val(self->sites, site);
    ember_id_table_insert(&self->site_index, hash, id);
  }
  return id;
}

static gboolean
matches_call(guint32 id, gconstpointer key, gconstpointer table)
{
  const EmberSiteCall *call = ember_site_table_get_call(table, id);
  const EmberSiteCall *wanted = key;

  return call->site == wanted->site && call->callee == wanted->callee;
}

guint32
ember_site_table_add_call(EmberSiteTable *self, guint32 site, guint32 callee)
{
  const EmberSiteCall call = { .site = site, .callee = callee };
  const guint32 hash = ember_hash_pair(site, callee);
  guint32 id = ember_id_table_find(&self->call_index, hash, matches_call, &call, self);

  if (id == EMBER_NONE) {
    id = self->calls->len;
    g_array_append_val(self->calls, call);
    ember_id_table_insert(&self->call_index, hash, id);
  }
  return id;
}

static gboolean
matches_jump(guint32 id, gconstpointer key, gconstpointer table)
{
  const EmberSiteTable *self = table;
  const EmberJump *jump = &g_array_index(self->jumps, EmberJump, id);
  const EmberJump *wanted = key;

  return jump->site == wanted->site && jump->conditional == wanted->conditional &&
         is_same_place(self, jump->target, wanted->target);
}

void
ember_site_table_add_jump(EmberSiteTable *self, const EmberJump *jump)
{
  const guint32 hash = ember_hash_pair(jump->site, hash_place(self, jump->target));
  const guint32 id = ember_id_table_find(&self->jump_index, hash, matches_jump, jump, self);

  if (id == EMBER_NONE) {
    ember_id_table_insert(&self->jump_index, hash, self->jumps->len);
    g_array_append_vals(self->jumps, jump, 1);
  } else {
    ember_accumulate(&g_array_index(self->jumps, EmberJump, id).taken, jump->taken);
    ember_accumulate(&g_array_index(self->jumps, EmberJump, id).executed, jump->executed);
  }
}

gboolean
ember_spread(gint64 amount, gint64 *weights, guint32 length)
{
  gint64 total = 0;
  gint64 passed = 0;
  gint64 given = 0;

  for (guint32 i = 0; i < length; i++) {
    weights[i] = MAX(weights[i], 0);
    ember_accumulate(&total, weights[i]);
  }
  if (total == 0)
    return FALSE;

  /* Rounding the running sum, not each share, leaves no remainder. */
  for (guint32 i = 0; i < length; i++) {
    ember_accumulate(&passed, weights[i]);
    weights[i] = ember_share(amount, passed, total) - given;
    given += weights[i];
  }
  return TRUE;
}
