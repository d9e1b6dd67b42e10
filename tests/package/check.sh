#!/usr/bin/env bash
# Uses a finished build as hosts do: as a moved prefix, as Debian packages, and as source from git. The last is built
# with ASan and UBSan, and given the corpus. It installs the packages, and removes them again.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

work=$(mktemp -d)
as_root=()
((EUID == 0)) || as_root=(sudo)
trap 'rm -rf "$work"; "${as_root[@]}" dpkg --purge osgtessera{-editor,-dev,} &>/dev/null' EXIT
unset OSG_LIBRARY_PATH
cp -r "$root/tests/package" "$work/host"
cd "$work"
models=("$root/data/showcase.glb")

# build_host FOLDER [CMAKE_OPTION]...
build_host() {
    cmake -S host -B "$1" -G Ninja --log-level=WARNING "${@:2}"
    cmake --build "$1" --target consumer
    "$1/consumer" "${models[@]}"
}

cmake --install "$build" --prefix "$work/first"
mv first moved
build_host found -DCMAKE_PREFIX_PATH="$work/moved"
if nm -DC --defined-only moved/lib/libosgTessera.so | cut -c20- | grep -vE '^osgTessera::([A-Z]|\w+[[(])'; then
    echo "These are exported, and are not public." >&2
    exit 1
fi

cpack --config "$build/CPackConfig.cmake" -B debs >/dev/null
"${as_root[@]}" dpkg --install debs/*.deb >/dev/null
if dpkg-query -W -f '${Depends}' osgtessera | grep -i qt; then
    echo "The library's package needs Qt." >&2
    exit 1
fi
osgconv /usr/share/osgTessera/showcase.glb showcase.osgb
desktop-file-validate /usr/share/applications/tessera-editor.desktop
read -ra flags < <(pkg-config --cflags --libs osgTessera)
c++ -std=c++20 host/Consumer.cpp "${flags[@]}" -o by-pkg-config
./by-pkg-config "${models[@]}"

git init --quiet --initial-branch=main source
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C source -x
git -C source add .
git -C source -c user.name=CI -c user.email= commit --quiet -m Source
if [[ -n ${TESSERA_CORPUS:-} ]]; then
    mapfile -d '' -O 1 models < <(find "$TESSERA_CORPUS" \( -name '*.gltf' -o -name '*.glb' \) -print0)
fi
build_host fetched -DTESSERA_GIT_URL="file://$work/source" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_CXX_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all'
