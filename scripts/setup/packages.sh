#!/bin/sh
# packages.sh PACKAGE...: gets the Debian or Ubuntu packages that are missing. With the right to, it installs
# them on the system. Without, it unpacks them in .deps/system, where the Makefile looks.
# With UNPACK_IN set it always unpacks, there: that is for servers, which installing would start.
set -eu
deps=$(cd "$(dirname "$0")/../.." && pwd)/.deps
system=${UNPACK_IN:-$deps/system}

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's versions of: $*" >&2
    exit 0
fi

missing=
for package; do
    dpkg-query --show --showformat '${db:Status-Abbrev}\n' "$package" 2>/dev/null | grep -q '^ii' ||
        grep -qxFs "$package" "$system/unpacked" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
# shellcheck disable=SC2086 # The list is meant to split.
set -- $missing

may_use_sudo() {
    command -v sudo >/dev/null || return 1
    sudo --non-interactive true 2>/dev/null && return
    # Only those who are likely to be allowed are asked for a password.
    [ -t 0 ] && id --groups --name | grep -qwE 'sudo|admin|wheel' && sudo --validate --prompt "Password to install$missing: "
}

install_on_system() {
    as_root=$1
    shift
    echo "Installing with apt-get:$missing"
    "$as_root" apt-get -qq update || echo "Some package lists could not be refreshed; trying with those at hand." >&2
    "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get -qq --yes --no-install-recommends install "$@" >/dev/null
}

own_apt() {
    apt-get -qq -o Dir::State::Lists="$deps/apt/lists" -o Dir::Cache="$deps/apt/cache" -o Debug::NoLocking=true "$@"
}

# Packages expect to live in /usr. Their links and recipes are pointed at what is really there.
relocate() {
    find "$system" -xtype l | while read -r link; do
        target=$(readlink "$link")
        case $target in
        /*) ;;
        *) target=$(dirname "${link#"$system"}")/$target ;;
        esac
        target=$(realpath --canonicalize-missing --no-symlinks "$target")
        if [ -e "$system$target" ]; then ln -sfn "$system$target" "$link"; else ln -sfn "$target" "$link"; fi
    done
    find "$system" -name '*.pc' -type f -exec sed -i "s|=/usr|=$system/usr|" {} +
    find "$system" \( -name libc.so -o -name 'libm.*' \) -type f -size -2 -exec sed -i -E "s| (/usr/lib/[^ ]*\.a)| $system\1|g" {} +
    [ ! -e "$system/usr/bin/gcc" ] || ln -sf gcc "$system/usr/bin/cc"
}

unpack_here() {
    echo "Unpacking in $system:$missing"
    mkdir -p "$deps/apt/lists/partial" "$deps/apt/cache/archives/partial" "$system"
    own_apt update 2>/dev/null || echo "Some package lists could not be fetched; trying with the rest." >&2
    own_apt --yes --download-only --no-install-recommends install "$@"
    for archive in "$deps"/apt/cache/archives/*.deb; do
        dpkg-deb --extract "$archive" "$system"
        dpkg-deb --field "$archive" Package >>"$system/unpacked.part"
        rm "$archive"
    done
    relocate
    cat "$system/unpacked.part" >>"$system/unpacked"
    rm "$system/unpacked.part"
}

if [ -n "${UNPACK_IN:-}" ]; then
    unpack_here "$@"
elif [ "$(id -u)" -eq 0 ]; then
    install_on_system env "$@"
elif may_use_sudo; then
    install_on_system sudo "$@"
else
    unpack_here "$@"
fi
