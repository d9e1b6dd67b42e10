// OSG loads this plugin when a .osgb or .osgt file names a class of ours. Loading it brings in the library, which
// registers the wrappers.

extern "C" void wrapper_serializer_library_osgTessera() {} // NOLINT(readability-identifier-naming): OSG's name for it
