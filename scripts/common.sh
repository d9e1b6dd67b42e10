# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds into build/, or the folder that TESSERA_BUILD names.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root build=${TESSERA_BUILD:-$root/build}
readonly prefix=$build/prefix

readonly -a product_packages=(
    ccache cmake g++ ninja-build pkgconf
    libcli11-dev libdeflate-dev libdraco-dev libegl-dev libfmt-dev libgl-dev libglm-dev libmeshoptimizer-dev
    libopenscenegraph-dev libpng-dev libqt6opengl6-dev qt6-base-dev qt6-qpa-plugins fonts-dejavu-core
    libtbb-dev libtinygltf-dev libturbojpeg0-dev libwebp-dev nlohmann-json3-dev rapidjson-dev
    libegl-mesa0 libgl1-mesa-dri openscenegraph
)
# shellcheck disable=SC2034 # used by the scripts that source this
readonly -a test_packages=(assimp-utils bsdutils libassimp-dev libgmock-dev libgtest-dev locales python3-pil time x11-apps xvfb)

# For Clang. RapidJSON adds to a null pointer whenever its stack is empty.
# shellcheck disable=SC2034
readonly sanitizers='-fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize=pointer-overflow'

# install_packages NAME...
install_packages() {
    local -a missing=() as_root=()
    local name
    for name; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# configure [CMAKE_OPTION]...
configure() {
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
}

# build_and_install [CMAKE_OPTION]...
build_and_install() {
    install_packages "${product_packages[@]}"
    configure "$@"
    cmake --build "$build"
    cmake --install "$build" --prefix "$prefix"
    export OSG_LIBRARY_PATH=$prefix/lib${OSG_LIBRARY_PATH:+:$OSG_LIBRARY_PATH}
}
