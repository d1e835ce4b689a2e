foreach source : run_command(list_files, meson.current_source_dir(), 'test-*.c', check: true).stdout().split()
  name = 'model-' + fs.stem(source).substring(5)
  test(name, executable('test-' + name, source, dependencies: [model_dep, support_dep], build_by_default: false),
       suite: 'model', env: test_env, protocol: 'tap', timeout: 300)
endforeach
