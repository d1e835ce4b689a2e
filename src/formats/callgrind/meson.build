sources = files(
  'ember-callgrind-body.c',
  'ember-callgrind-feed.c',
  'ember-callgrind-header.c',
  'ember-callgrind-ids.c',
  'ember-callgrind-records.c',
  'ember-callgrind-scan.c',
  'ember-callgrind-writer.c',
  'ember-callgrind.c',
)
uses = ['formats/common']
