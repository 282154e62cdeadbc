<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/transect/Transect">
    <file>samples/beam.png</file>
    <file>samples/cells.tif</file>
    <file>samples/normal-map.png</file>
    <file compressed="true">samples/office.hdr</file>
    <file>samples/sensor.png</file>
    <file>thumbnails/beam.png</file>
    <file>thumbnails/normal-map.png</file>
    <file>thumbnails/office.png</file>
    <file>thumbnails/sensor.png</file>
  </gresource>
  <gresource prefix="/app/transect/Transect/icons/scalable/apps">
    <file alias="app.transect.Transect.svg">icons/app.transect.Transect.svg</file>
  </gresource>
  <gresource prefix="/app/transect/Transect/icons/scalable/actions">
    <file alias="tr-crosshair-symbolic.svg">icons/tr-crosshair-symbolic.svg</file>
    <file alias="tr-line-symbolic.svg">icons/tr-line-symbolic.svg</file>
    <file alias="tr-circle-symbolic.svg">icons/tr-circle-symbolic.svg</file>
    <file alias="tr-ellipse-symbolic.svg">icons/tr-ellipse-symbolic.svg</file>
    <file alias="tr-annulus-symbolic.svg">icons/tr-annulus-symbolic.svg</file>
    <file alias="tr-polygon-symbolic.svg">icons/tr-polygon-symbolic.svg</file>
    <file alias="tr-path-symbolic.svg">icons/tr-path-symbolic.svg</file>
    <file alias="tr-mask-symbolic.svg">icons/tr-mask-symbolic.svg</file>
    <file alias="tr-radial-symbolic.svg">icons/tr-radial-symbolic.svg</file>
    <file alias="tr-options-symbolic.svg">icons/tr-options-symbolic.svg</file>
    <file alias="tr-measure-symbolic.svg">icons/tr-measure-symbolic.svg</file>
    <file alias="tr-pan-symbolic.svg">icons/tr-pan-symbolic.svg</file>
    <file alias="tr-region-symbolic.svg">icons/tr-region-symbolic.svg</file>
    <file alias="tr-scale-symbolic.svg">icons/tr-scale-symbolic.svg</file>
    <file alias="tr-sidebar-symbolic.svg">icons/tr-sidebar-symbolic.svg</file>
    <file alias="tr-spot-symbolic.svg">icons/tr-spot-symbolic.svg</file>
    <file alias="tr-zoom-fit-symbolic.svg">icons/tr-zoom-fit-symbolic.svg</file>
    <file alias="tr-zoom-in-symbolic.svg">icons/tr-zoom-in-symbolic.svg</file>
    <file alias="tr-zoom-out-symbolic.svg">icons/tr-zoom-out-symbolic.svg</file>
  </gresource>
</gresources>
