sources = files(
  'ember-ancestry.c',
  'ember-call-index.c',
  'ember-calls.c',
  'ember-costs.c',
  'ember-cycles.c',
  'ember-estimate-grow.c',
  'ember-estimate.c',
  'ember-excerpt.c',
  'ember-graph.c',
  'ember-groups.c',
  'ember-ranking.c',
  'ember-indirect-calls.c',
  'ember-snapshot-profile.c',
  'ember-snapshot.c',
  'ember-stacks-filter.c',
  'ember-stacks.c',
)
uses = ['analysis/names', 'analysis/query']
