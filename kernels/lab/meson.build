kernel_files += files(
  'common.cl',
  'sums.cl',
)
