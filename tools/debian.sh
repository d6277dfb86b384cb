# shellcheck shell=bash
# Downloads from the system's Debian mirrors without installing anything. Scripts source this, in the folder to fill.

# Makes package lists of our own in debs/, which need no root and cannot be out of date.
# usage: open_mirrors ARCHITECTURE
open_mirrors() {
    mkdir -p debs/{lists/partial,cache,parts}
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [ ! -f "$list" ] || sed 's/^Types: deb$/& deb-src/; /^deb /{p;s//deb-src /}' "$list" >"debs/parts/${list##*/}"
    done
    apt=(apt-get -qq -o "Dir::State::lists=$PWD/debs/lists" -o "Dir::Cache=$PWD/debs/cache"
        -o "APT::Sandbox::User=$(id -un)" -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$PWD/debs/parts"
        -o "APT::Architecture=$1" -o "APT::Architectures=$1")
    "${apt[@]}" update
}

# usage: unpack FOLDER PACKAGE...
unpack() {
    (cd debs && "${apt[@]}" download "${@:2}")
    for deb in debs/*.deb; do dpkg -x "$deb" "$1"; done
    rm debs/*.deb
}

# Keeps only the R packages in them.
# usage: unpack_r_packages LIBRARY PACKAGE...
unpack_r_packages() {
    unpack debs/root "${@:2}"
    mkdir -p "$1"
    mv debs/root/usr/lib/R/*library/* "$1"
    # The tools package looks for R's shared files beside its library.
    if [ -d debs/root/usr/share/R/share ]; then cp -r debs/root/usr/share/R/share "$1/.."; fi
    rm -rf debs/root "$1/base"
}
