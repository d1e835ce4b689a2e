sources = files(
  'ember-v8-frames.c',
  'ember-v8-nested.c',
  'ember-v8-nodes.c',
  'ember-v8-samples.c',
  'ember-v8.c',
)
uses = ['formats/common']
