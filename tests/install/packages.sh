# shellcheck shell=bash
# The tarball and the .deb, unpacked.
# shellcheck source=tests/install/installed.sh
source "${here:?}/installed.sh"

works_and_holds_no_kernels() {
    has_every_file "$1"
    same "$(ls -A "$libdir/ulpscope")" ""
    runs_the_main_job "$1"
    succeeds cc -I "$1/include" "$here/version.c" -L "$libdir" -lulpscope -o version
    succeeds env "LD_LIBRARY_PATH=$libdir" ./version
    version=$output
    succeeds "$1/bin/ulpscope" --version
    printed "^ulpscope $version "
}

mkdir tarball
tar -C tarball -xf packages/ulpscope-*.tar.gz
works_and_holds_no_kernels "$(echo "$PWD"/tarball/*)"

deb=$(echo packages/ulpscope_*.deb)
[[ -f $deb ]] || fail "there is no .deb: cpack needs dpkg-dev and file"
dpkg-deb --extract "$deb" deb
same "$(ls deb)" usr
works_and_holds_no_kernels "$PWD/deb/usr"
same "$(dpkg-deb --field "$deb" Version)" "$version"
succeeds dpkg-deb --contents "$deb"
not_printed '^[^l](....w|.......w|......-)' # writable by others, or unreadable
same "$(awk '{ print $2 }' <<<"$output" | sort -u)" root/root

# Its dependencies are the packages of the libraries that it loads, and this machine meets them.
# Other architectures' packages have files of the same names, so dpkg is asked about the very files.
# It knows each by one of its two paths, with /usr or without.
programs=(deb/usr/bin/ulpscope "$libdir/libulpscope.so")
needed=$(readelf --dynamic "${programs[@]}" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\/\1/p')
owners=$(ldd "${programs[@]}" | grep -o '/[^ ]* (' | sed 's/ ($//' | grep -F "$needed" | sort -u |
    while read -r file; do
        dpkg-query --search "/usr${file#/usr}" 2>/dev/null || dpkg-query --search "${file#/usr}"
    done | grep -v '^diversion' | sed 's/:.*//' | sort -u)
depends=$(dpkg-deb --field "$deb" Depends)
same "$(tr , '\n' <<<"$depends" | awk '{ print $1 }' | sort -u)" "$owners"
succeeds dpkg-checkbuilddeps -I -d "$depends" /dev/null
succeeds dpkg-deb --info "$deb" triggers
printed ldconfig
