core_sources += files(
  '../compute/opencl/workbench.c',
  'experiments/sums.c',
  'images.c',
  'oracle.c',
  'plan.c',
  'product.c',
  'report.c',
  'rows.c',
  'run.c',
  'steps.c',
  'trial.c',
  'verdict.c',
)
