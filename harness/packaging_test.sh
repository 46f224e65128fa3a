#!/usr/bin/env bash
# packaging_test.sh BUILD: checks that PEST, installed from that build folder or from its .deb, needs
# neither the checkout nor the build folder. CTest runs it as the test "install".
set -euo pipefail

build=$(readlink -f "$1")
checkout=$(dirname "$(dirname "$(readlink -f "$0")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix "$work/first" >/dev/null
mv first "moved café"
cpack --config "$build/CPackConfig.cmake" -B package -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd >/dev/null
dpkg-deb --extract package/pest_*.deb unpacked
dpkg-deb --field package/pest_*.deb Depends | grep 'clang-[0-9]' | grep 'libclang-cpp' | grep -q 'libfmt'

if grep -rlF -e "$checkout/" -e "$build/" "moved café" unpacked || find "moved café" unpacked -type l | grep .; then
    echo "these installed files refer to the checkout" >&2
    exit 1
fi

# Where the system allows it, empty folders hide the checkout and the build from the installed program.
# shellcheck disable=SC2016
hide=(unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && "$@"'
    sh "$build" "$checkout")
if ! "${hide[@]}" true 2>/dev/null; then
    echo "no private mounts here, so the checkout stays visible"
    hide=()
fi

expected=$("$build/bin/pest" run triangle --sets 2 --format csv)
for prefix in "moved café" unpacked/usr; do
    PEST_CACHE=$work/cache "${hide[@]}" "$work/$prefix/bin/pest" run triangle --sets 2 --format csv |
        diff - <(echo "$expected")
done
"${hide[@]}" unpacked/usr/bin/pest new mine
grep -q '^triangle,3143_v2,' <<<"$expected"
