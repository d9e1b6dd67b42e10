<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/gltf+json">
    <comment>glTF model</comment>
    <glob pattern="*.gltf"/>
  </mime-type>
  <mime-type type="model/gltf-binary">
    <comment>Binary glTF model</comment>
    <glob pattern="*.glb"/>
  </mime-type>
  <mime-type type="model/x-b3dm">
    <comment>3D Tiles batched model</comment>
    <glob pattern="*.b3dm"/>
  </mime-type>
</mime-info>
