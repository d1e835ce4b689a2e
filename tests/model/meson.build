foreach source : [
  'test-document.c',
  'test-lists.c',
  'test-mishaps.c',
  'test-positions.c',
  'test-runs.c',
]
  name = 'model-' + fs.stem(source).substring(5)
  test(name, executable('test-' + name, source, dependencies: [layers['model/document'], support_dep], build_by_default: false),
       suite: 'model', env: test_env, protocol: 'tap', timeout: 300)
endforeach
