#pragma once

#include "document/Asset.h"
#include "edit/Reporter.h"

#include <osgTessera/Read.h>

namespace osgTessera::exporting {

using document::Collection;
using document::Tree;

/// What the parts of one export share.
class Export {
public:
    Export(const ReadOptions& given, edit::Reporter& reporter) : options(given), _reporter(reporter) {}

    /// Notes what glTF cannot hold. Each kind becomes one warning, which names the first object that had it.
    void lose(const std::string& what, const osg::Object& where);
    void reportLosses();

    void checkOutside(const std::string& file) const;
    /// Gives `json` the object's name, and its user values as extras.
    void describe(const osg::Object& object, Tree& json);
    void addExtras(const osg::UserDataContainer* values, const osg::Object& owner, Tree& json);
    /// Adds the object, unless an equal one has been added in this way.
    int addOnce(Collection collection, Tree json);

    edit::Reporter& reporter() { return _reporter; }

    document::Asset asset;
    const ReadOptions& options;

private:
    struct Loss {
        std::string first;
        std::size_t count = 0;
    };

    edit::Reporter& _reporter;
    std::map<std::string, Loss> _losses;
    std::map<std::pair<Collection, std::string>, int> _added;
};

/// Old formats hold names in Latin-1, and JSON must be UTF-8.
std::string asUtf8(const std::string& text);
/// The shortest decimal that gives the float back: 0.1, not 0.10000000149.
double shortest(float value);

} // namespace osgTessera::exporting
