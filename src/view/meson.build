core_sources += files(
  'display.c',
  'history.c',
  'region_edit.c',
  'render.c',
  'series.c',
  'ticks.c',
  'viewport.c',
)
