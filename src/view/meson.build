core_sources += files(
  'display.c',
  'history.c',
  'line_edit.c',
  'region_edit.c',
  'render.c',
  'selection.c',
  'series.c',
  'ticks.c',
  'viewport.c',
)
