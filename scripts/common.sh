# What the scripts share. All that it prints goes to standard error.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

# Copies its input. On a terminal it also keeps one line up to date with Ninja's count of finished steps.
show_progress() {
    local line
    if [[ ! -t 2 || ${TERM-dumb} == dumb ]]; then
        cat
        return
    fi
    while IFS= read -r line || [[ -n $line ]]; do
        printf '%s\n' "$line"
        if [[ $line =~ ^\[([0-9]+)/([0-9]+)\] ]]; then
            printf '\r\033[Kstep %s of %s' "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" >&2
        fi
    done
    printf '\r\033[K' >&2
}

# quietly WHAT COMMAND...: says what is being done, and shows the command's output only if it fails.
quietly() {
    local log
    echo "pest: $1" >&2
    if ! log=$(set -o pipefail && "${@:2}" 2>&1 </dev/null | show_progress); then
        printf '%s\n' "$log" >&2
        return 1
    fi
}

apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq -o Dpkg::Use-Pty=0 --no-install-recommends "$@"
}

# install_packages PURPOSE...: installs the missing packages that packages.txt lists for these purposes.
install_packages() {
    local purpose package command installed missing=() how=
    if ! command -v dpkg-query >/dev/null; then
        echo "pest: not a Debian system; if the build fails, install what scripts/packages.txt lists" >&2
        return
    fi
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package} \n')
    while read -r purpose package command; do
        if [[ -n $package && " $* " == *" $purpose "* && $'\n'$installed != *$'\n'"installed $package "* ]]; then
            command -v "$command" >/dev/null || missing+=("$package")
        fi
    done <"$root/scripts/packages.txt"
    ((${#missing[@]} > 0)) || return 0

    ((EUID == 0)) || how=", with sudo"
    if ! quietly "installing ${missing[*]}$how" apt_install "${missing[@]}"; then
        echo "pest: could not install them; as root, run: apt-get install ${missing[*]}" >&2
        exit 2
    fi
}

# configure [CMAKE OPTION]...: sets up build/, afresh if it was made for another folder.
configure() {
    if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" || [[ ! -f $build/build.ninja ]]; then
        set -- --fresh "$@"
    fi
    (($# == 0)) || cmake -S "$root" --preset default --log-level=WARNING "$@" >&2 </dev/null
}

# build_target TARGET: one build at a time, so that several scripts can start together.
build_target() {
    mkdir -p "$build"
    {
        flock 9
        configure && cmake --build "$build" --target "$1" --parallel "$(nproc)" >&2 </dev/null
    } 9>"$build/.lock"
}

# Builds the pest program, unless no source has changed since the last time.
build_pest() {
    local stamp=$build/.pest-built started
    local sources=("$root"/{CMakeLists.txt,CMakePresets.json,harness,strategies,scripts/packages.txt})
    if [[ -x $build/bin/pest && -f $stamp && $(<"$stamp") == "$root" &&
        -z $(find "${sources[@]}" -name node_modules -prune -o -newer "$stamp" -print -quit) ]]; then
        return
    fi
    install_packages build
    started=$(date +%s.%N)
    if ! quietly "building PEST, which takes a few minutes the first time" build_target pest; then
        echo "pest: the build failed" >&2
        exit 70
    fi
    echo "$root" >"$stamp"
    touch --date="@$started" "$stamp"
}

# Builds the web page, unless it is newer than its sources. If that fails, pest itself says what is missing.
build_page() {
    local page=$build/share/pest/page.html
    if [[ ! -f $page ||
        -n $(find "$root/harness/report/page" -name node_modules -prune -o -type f -newer "$page" -print -quit) ]]; then
        (install_packages page && quietly "building the web page" build_target pest_page) || true
    fi
}

# Builds the program behind `pest lab serve`, and its page.
build_server() {
    build_page
    if ! quietly "building the lab server, if it has changed" build_target pest-lab-server; then
        echo "pest: the build failed" >&2
        exit 70
    fi
}
