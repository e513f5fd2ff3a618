<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/weft/Weft">
    <file>window.ui</file>
    <file>player-bar.ui</file>
    <file>style.css</file>
    <file>export-options.ui</file>
    <file>search-box.ui</file>
    <file>timeline-menu.ui</file>
    <file>workspace.ui</file>
    <file alias="icons/scalable/apps/org.weft.Weft.svg">org.weft.Weft.svg</file>
  </gresource>
</gresources>
