#!/bin/sh
# Builds build/aarch64/warplab against Debian's arm64 libraries, unpacked in .deps/aarch64.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD/.deps/aarch64
scripts/setup/packages.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross file

arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$root/lists" \
        -o Dir::Cache="$root/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

if [ ! -e "$root/ready" ]; then
    mkdir -p "$root/lists/partial" "$root/cache"
    arm_apt update || true # A source with nothing for Arm is no loss; the download fails if one matters.
    # shellcheck disable=SC2046 # The list is meant to split.
    (cd "$root" && arm_apt download $(grep -e '-dev$' ../../scripts/setup/packages.txt | grep -v libc6))
    for archive in "$root"/*.deb; do dpkg-deb --extract "$archive" "$root"; done
    touch "$root/ready"
fi

libraries=$root/usr/lib/aarch64-linux-gnu
PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$root/usr/share/pkgconfig \
    make --silent BUILD=build/aarch64 CFLAGS='-O1 -Werror' \
    CC="aarch64-linux-gnu-gcc -B$libraries -isystem $root/usr/include -isystem $root/usr/include/aarch64-linux-gnu"
file build/aarch64/warplab | grep 'ARM aarch64'
