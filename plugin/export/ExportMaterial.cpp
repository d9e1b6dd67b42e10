#include "export/ExportMaterial.h"

#include "import/MaterialNames.h"

namespace osgTessera::exporting {
namespace {

Tree& holderIn(Export& out, Tree& material, std::string_view holder) {
    if (!import::isExtension(holder))
        return holder.empty() ? material : material[holder];
    if (!document::at(material, "extensions").contains(holder))
        out.asset.setExtension(material, std::string(holder), Tree::object());
    return material["extensions"][holder];
}

void addMaps(Export& out, TextureExporter& textures, const scene::MaterialParameters& material, Tree& json) {
    for (const auto& [name, map] : import::namedMaps(material)) {
        if (Tree info{{"index", textures.texture(*map->texture)}}; info["index"] >= 0) {
            setPlacement(out, info, map->uvSet, map->transform);
            holderIn(out, json, name->holder)[name->name] = std::move(info);
        }
    }
}

void addFactors(Export& out, render::MaterialFactors factors, Tree& json) {
    render::MaterialFactors defaults;
    if (factors.alphaMode != render::AlphaMode::Mask)
        factors.alphaCutoff = defaults.alphaCutoff;
    const std::vector<import::FactorName> unset = import::factorNames(defaults);
    for (auto other = unset.begin(); const import::FactorName& factor : import::factorNames(factors)) {
        const bool needsMissingMap =
            !factor.map.empty() &&
            !(factor.holder.empty() ? json : document::at(json, "extensions", factor.holder)).contains(factor.map);
        if (std::ranges::equal(factor.values, other++->values) || needsMissingMap)
            continue;
        Tree values;
        for (const float value : factor.values)
            values.push_back(shortest(value));
        Tree& holder = holderIn(out, json, factor.holder);
        (factor.map.empty() ? holder : holder[factor.map])[factor.name] = values.size() == 1 ? values[0] : values;
    }
    if (factors.alphaMode != render::AlphaMode::Opaque)
        json["alphaMode"] = factors.alphaMode == render::AlphaMode::Mask ? "MASK" : "BLEND";
    if (factors.isDoubleSided)
        json["doubleSided"] = true;
    if (factors.isSpecularGlossiness)
        holderIn(out, json, import::specularGlossinessExtension);
    if (factors.isUnlit)
        holderIn(out, json, "KHR_materials_unlit");
}

} // namespace

int exportMaterial(Export& out, TextureExporter& textures, const scene::MaterialParameters& material) {
    Tree json = Tree::object();
    if (!material.name.empty())
        json["name"] = asUtf8(material.name);
    addMaps(out, textures, material, json);
    addFactors(out, material.factors, json);
    if (material.userData)
        out.addExtras(material.userData.get(), *material.userData, json);
    return json.empty() ? -1 : out.addOnce(Collection::Materials, std::move(json));
}

} // namespace osgTessera::exporting
