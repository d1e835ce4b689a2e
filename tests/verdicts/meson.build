executable('measure-rates', 'measure-rates.c', dependencies: support_deps, build_by_default: false)
