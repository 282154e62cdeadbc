core_sources += files(
  'aligned.c',
  'cells.c',
  'csv.c',
  'export.c',
  'json.c',
  'log.c',
  'own_table.c',
  'run_json.c',
)
