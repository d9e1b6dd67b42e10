#!/usr/bin/env bash
# Uses a finished build as hosts do: as a moved prefix, as Debian packages, and as source from git. The last is built
# by Clang with ASan and UBSan, and given the corpus and the tests. It installs the packages, and removes them again.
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
runtime=$(clang++ -print-file-name="libclang_rt.asan-$(uname -m).so")
build_host fetched -DTESSERA_GIT_URL="file://$work/source" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_CXX_FLAGS="$sanitizers -shared-libsan" -DCMAKE_BUILD_RPATH="${runtime%/*}"

# The tests again, on that library, bar those that cap a process's memory or take long without optimisation.
cmake --build fetched --target osgTesseraWhole
left_out='Limits.*:CommandLine.*:Osgviewer.*:*/patches:*/mesh:In/Watertight*:In/Error*:In/Live*:*NoRaySlips*:Packer.Renders*:*AMirror*'
seq 0 7 | xargs -P "$(nproc)" -I {} env -u TESSERA_CORPUS -u TESSERA_VALIDATOR GTEST_TOTAL_SHARDS=8 GTEST_SHARD_INDEX={} \
    LD_PRELOAD="$runtime" ASAN_OPTIONS=detect_leaks=0 \
    LD_LIBRARY_PATH="$work/fetched/_deps/osgtessera-build/plugin/whole" OSG_LIBRARY_PATH="$prefix/lib" \
    "$build/tests/tessera-tests" --gtest_brief=1 --gtest_filter="-$left_out"
