core_sources += files(
  'analyse.c',
  'engine.c',
  'worker.c',
)
