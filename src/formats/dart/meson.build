sources = files(
  'ember-dart-symbols.c',
  'ember-dart-trie.c',
  'ember-dart.c',
)
uses = ['formats/common']
