executable('measure-rates', 'measure-rates.c', dependencies: support_deps, build_by_default: false)

# The script record compiles these itself. They are declared for clang-tidy's sake.
foreach program : ['indexer', 'planner']
  executable(program, program + '.c', build_by_default: false)
endforeach
