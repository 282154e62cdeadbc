core_sources += files(
  '../engine/worker.c',
  'display.c',
  'history.c',
  'region_edit.c',
  'render.c',
  'series.c',
  'ticks.c',
  'viewport.c',
)
