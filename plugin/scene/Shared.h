#pragma once

#include <osg/Object>

namespace osgTessera::scene {

/// A part of a model that never changes once it is made or read, so that even a deep copy shares it. It is an
/// osg::Object so that OSG's file formats store it once. `Self::typeName` is its name in them.
template <typename Self>
class Shared : public osg::Object {
public:
    osg::Object* cloneType() const override { return new Self; }
    osg::Object* clone(const osg::CopyOp&) const override { return const_cast<Shared*>(this); }
    const char* libraryName() const override { return "osgTessera"; }
    const char* className() const override { return Self::typeName; }
};

/// Fills the private members of what it reads from .osgb and .osgt.
struct Serializer;

} // namespace osgTessera::scene
