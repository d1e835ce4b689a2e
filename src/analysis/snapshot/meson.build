sources = files(
  'ember-calls.c',
  'ember-durations.c',
  'ember-excerpt.c',
  'ember-function-search.c',
  'ember-groups.c',
  'ember-indirect-calls.c',
  'ember-part-totals.c',
  'ember-ranking.c',
  'ember-snapshot-profile.c',
  'ember-snapshot.c',
)
uses = ['analysis/names', 'analysis/graph']
