# Run as a script: writes OUTPUT, which defines render::shaderFile() for every file in FOLDER.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(cases "")
foreach(name IN LISTS names)
    file(READ "${FOLDER}/${name}" text)
    string(APPEND cases "    if (name == \"${name}\")\n        return R\"glsl(${text})glsl\";\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"render/ShaderFiles.h\"

std::string_view osgTessera::render::shaderFile(std::string_view name) {
${cases}    return \"#error no such shader file\\n\";
}
")
