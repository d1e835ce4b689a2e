sources = files(
  'ember-recording.c',
  'ember-timeout.c',
  'ember-tool.c',
)
uses = ['core/base']
