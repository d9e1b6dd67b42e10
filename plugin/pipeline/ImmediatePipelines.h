#pragma once

#include "pipeline/DrawCall.h"

namespace osgTessera::pipeline {

// The pipelines that store nothing. Each returns false, having drawn nothing, if its program does not link.

/// Refined meshlets go through the tessellation stages, as patches of three or four vertices.
bool drawPatches(const DrawCall& call);

/// Every meshlet goes through a task shader, which amplifies the refined ones.
bool drawMeshTasks(const DrawCall& call, Buffer& work);

} // namespace osgTessera::pipeline
