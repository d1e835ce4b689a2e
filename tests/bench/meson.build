bench_analysis = executable('bench-analysis', 'bench-analysis.c',
  dependencies: [formats_dep, render_dep])

alias_target('bench-programs', bench_analysis, cli)
