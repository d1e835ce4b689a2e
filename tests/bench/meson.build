bench_analysis = executable('bench-analysis', 'bench-analysis.c', dependencies: support_deps)
bench_window = executable('bench-window', 'bench-film.c', 'bench-window.c',
  dependencies: harness_dep)

alias_target('bench-programs', bench_analysis, bench_window, cli, emberscope)
