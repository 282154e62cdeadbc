load_sources = files(
  'colour.c',
  'format.c',
  'formats/bmp.c',
  'formats/gif.c',
  'formats/gif_lzw.c',
  'formats/hdr.c',
  'formats/jpeg.c',
  'formats/npy.c',
  'formats/png.c',
  'formats/pnm.c',
  'formats/raw.c',
  'formats/stb.c',
  'formats/stb_image.c',
  'formats/text/cells.c',
  'formats/text/encoding.c',
  'formats/text/survey.c',
  'formats/text/text.c',
  'formats/tga.c',
  'gzip.c',
  'inflate.c',
  'input.c',
  'orientation.c',
  'raster.c',
  'samples.c',
  'sniff.c',
  'source.c',
)

# Only stb's header is used. Not every distribution gives it a pkg-config file.
stb = dependency('stb', required: false, include_type: 'system')
if not stb.found()
  cc.has_header('stb_image.h', required: true)
endif
load_dependencies = [stb.partial_dependency(compile_args: true), dependency('zlib')]

# option: [pkg-config name, version, macro, sources]
optional_decoders = {
  'tiff': ['libtiff-4', '>= 4.5', 'TR_HAVE_TIFF', [
    'formats/tiff/deflate.c',
    'formats/tiff/description.c',
    'formats/tiff/handle.c',
    'formats/tiff/layout.c',
    'formats/tiff/pages.c',
    'formats/tiff/rows.c',
    'formats/tiff/tiff.c',
  ]],
  'fits': ['cfitsio', '>= 3.47', 'TR_HAVE_FITS', [
    'formats/fits/fits.c',
    'formats/fits/library.c',
    'formats/fits/streams.c',
    'formats/fits/tiles.c',
    'formats/fits/values.c',
  ]],
  'libpng': ['libpng', '>= 1.6', 'TR_HAVE_LIBPNG', ['formats/png_large.c']],
  'libdeflate': ['libdeflate', '>= 1.0', 'TR_HAVE_LIBDEFLATE', []],
  'libjpeg': ['libjpeg', '>= 1.5', 'TR_HAVE_LIBJPEG', ['formats/jpeg_turbo.c']],
}
foreach option, decoder : optional_decoders
  library = dependency(decoder[0], version: decoder[1], required: get_option(option),
    include_type: 'system')
  if library.found()
    load_sources += files(decoder[3])
    load_dependencies += [library, declare_dependency(compile_args: '-D' + decoder[2])]
  endif
  summary(option, library.found(), section: 'Decoders', bool_yn: true)
endforeach

core_sources += load_sources
core_dependencies += load_dependencies

# The core so far, which is all that the fuzzer has to build.
sources_up_to_load = core_sources
dependencies_up_to_load = core_dependencies
