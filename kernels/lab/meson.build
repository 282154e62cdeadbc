kernel_files += files(
  'any.cl',
  'argmin.cl',
  'barrier.cl',
  'common.cl',
  'subsample.cl',
  'sums.cl',
)
