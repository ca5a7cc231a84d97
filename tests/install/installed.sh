# shellcheck shell=bash
# What must hold of any installed tree, however it came.
# shellcheck source=tests/install/checks.sh
source "${here:?}/checks.sh"

# Sets `libdir`, which differs between systems. $2 is the programs, if there is more than one.
has_every_file() {
    local file
    libdir=$(dirname "$(find "$1" -name libulpscope.so)")
    for file in "$1"/{bin/ulpscope,include/ulpscope{,_check}.h,share/man/man1/ulpscope.1} \
        "$1"/share/bash-completion/completions/ulpscope \
        "$1"/share/doc/ulpscope/{README.md,LICENSE,examples/CMakeLists.txt} \
        "$1"/share/doc/ulpscope/docs/{how-to/install.md,schema/results.schema.json} \
        "$libdir"/{libulpscope.{so,a},pkgconfig/ulpscope.pc} \
        "$libdir"/cmake/ulpscope/ulpscope-{config,config-version,targets,add-tests}.cmake; do
        [[ -s $file ]] || fail "there is no $file"
    done
    same "$(cd "$1/include" && echo *)" "ulpscope.h ulpscope_check.h"
    same "$(cd "$1/bin" && echo *)" "${2:-ulpscope}"
    same "$(find "$1" -type l -lname '/*')" ""
    ends_with 1 grep -rF -e "${checkout:?}/" -e "${build:?}/" -e /opt/ulpscope "$libdir"/{cmake,pkgconfig}
}

runs_the_main_job() {
    succeeds "$1/bin/ulpscope" run logf sincosf --provider llvm-libm,system --quick
    same "$(grep -cE '^(logf|sincosf\.(sin|cos)) +(llvm-libm|system)(:[a-z]+)? +pass ' <<<"$output")" 6
}
