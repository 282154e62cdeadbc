<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/transect/Transect">
    <file>style.css</file>
    <file>card.ui</file>
    <file>export-dialog.ui</file>
    <file>camera-bar.ui</file>
    <file>camera-dialog.ui</file>
    <file>frame-bar.ui</file>
    <file>frame-slider.ui</file>
    <file>header-dialog.ui</file>
    <file>keeping.ui</file>
    <file>lab-page.ui</file>
    <file>pane.ui</file>
    <file>plot-controls.ui</file>
    <file>problem-bar.ui</file>
    <file>region-menus.ui</file>
    <file>region-page.ui</file>
    <file>form.ui</file>
    <file>sidebar.ui</file>
    <file>strip-pane.ui</file>
    <file>table-pane.ui</file>
    <file>timing-chart.ui</file>
    <file>trend-pane.ui</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
