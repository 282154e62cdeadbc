load_sources = files(
  'bmp.c',
  'common/colour.c',
  'common/gzip.c',
  'common/inflate.c',
  'common/input.c',
  'common/orientation.c',
  'common/raster.c',
  'common/samples.c',
  'format.c',
  'gif.c',
  'gif_lzw.c',
  'hdr.c',
  'jpeg.c',
  'npy.c',
  'png.c',
  'pnm.c',
  'raw.c',
  'sniff.c',
  'stb.c',
  'stb_image.c',
  'text/cells.c',
  'text/encoding.c',
  'text/layout.c',
  'text/text.c',
  'tga.c',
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
    'tiff/deflate.c',
    'tiff/description.c',
    'tiff/handle.c',
    'tiff/layout.c',
    'tiff/pages.c',
    'tiff/rows.c',
    'tiff/tiff.c',
  ]],
  'fits': ['cfitsio', '>= 3.47', 'TR_HAVE_FITS', [
    'fits/fits.c',
    'fits/library.c',
    'fits/streams.c',
    'fits/tiles.c',
    'fits/values.c',
  ]],
  'libpng': ['libpng', '>= 1.6', 'TR_HAVE_LIBPNG', ['png_large.c']],
  'libdeflate': ['libdeflate', '>= 1.0', 'TR_HAVE_LIBDEFLATE', []],
  'libjpeg': ['libjpeg', '>= 1.5', 'TR_HAVE_LIBJPEG', ['jpeg_turbo.c']],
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
