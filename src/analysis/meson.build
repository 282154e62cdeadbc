core_sources += files(
  'analyse.c',
  'engine.c',
  'stream.c',
  'worker.c',
)
