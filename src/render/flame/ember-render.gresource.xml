<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/render">
    <file>ember-picture.js</file>
  </gresource>
</gresources>
