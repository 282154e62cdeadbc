core_sources += files(
  'aligned.c',
  'cells.c',
  'csv.c',
  'export.c',
  'json.c',
  'log.c',
  'log_writer.c',
  'own_table.c',
  'run_json.c',
)
