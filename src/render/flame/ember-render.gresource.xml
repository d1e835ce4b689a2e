<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/render">
    <file>ember-flame-svg.js</file>
  </gresource>
</gresources>
