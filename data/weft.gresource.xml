<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/weft/Weft">
    <file>window.ui</file>
    <file>player-bar.ui</file>
    <file>style.css</file>
    <file>export-options.ui</file>
    <file>search-box.ui</file>
    <file>stage-options.ui</file>
    <file>timeline-menu.ui</file>
    <file>what-if-controls.ui</file>
    <file>workspace.ui</file>
    <file alias="icons/scalable/apps/org.weft.Weft.svg">org.weft.Weft.svg</file>
    <file alias="icons/scalable/actions/weft-play-backwards-symbolic.svg">weft-play-backwards-symbolic.svg</file>
    <file alias="icons/scalable/actions/weft-tear-off-symbolic.svg">weft-tear-off-symbolic.svg</file>
  </gresource>
</gresources>
