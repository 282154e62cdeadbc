core_sources += files(
  'atomic_file.c',
  'clock.c',
  'error.c',
  'memory.c',
  'number.c',
  'parallel.c',
  'text.c',
)
