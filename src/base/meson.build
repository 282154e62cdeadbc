core_sources += files(
  'atomic_file.c',
  'cache.c',
  'clock.c',
  'error.c',
  'escape.c',
  'guess.c',
  'memory.c',
  'module.c',
  'number.c',
  'parallel.c',
  'path.c',
  'text.c',
)
