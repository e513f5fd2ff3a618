<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-otf2">
    <comment>OTF2 trace</comment>
    <comment xml:lang="de">OTF2-Trace</comment>
    <icon name="org.weft.Weft"/>
    <glob pattern="*.otf2"/>
    <magic priority="50">
      <match type="string" offset="2" value="OTF2\0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-weft-pack">
    <comment>Packed run</comment>
    <comment xml:lang="de">Gepackter Lauf</comment>
    <icon name="org.weft.Weft"/>
    <glob pattern="*.weftpack"/>
    <magic priority="50">
      <match type="string" offset="0" value="WEFTPACK"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-weft-view">
    <comment>Saved view of a trace</comment>
    <comment xml:lang="de">Gespeicherte Ansicht eines Trace</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.weft.Weft"/>
    <glob pattern="*.weftview"/>
  </mime-type>
</mime-info>
