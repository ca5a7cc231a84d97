// tools/build-llvm-libm, with apt pointed at a folder of miniature source packages.
#include <stdlib.h>

#include "providers/toolchain/clang.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

// Lists four releases, of which 24 does not download and 23 has no libc. $1 is an empty folder, and
// $2 the program.
static const char MAKE_ARCHIVE[] =
    "set -e; cd \"$1\"; mkdir -p build parts debian/dists/bookworm/main/source\n"
    "ln -s \"$2\" build/ulpscope\n"
    "echo \"deb [trusted=yes] file:$PWD/debian bookworm main\" >sources.list\n"
    "printf 'Dir::Etc::SourceList \"%s\";\\nDir::Etc::SourceParts \"%s\";\\n' \\\n"
    "    \"$PWD/sources.list\" \"$PWD/parts\" >apt.conf\n"
    "for release in 19 24 22 23; do\n"
    "    mkdir -p top/libc/src/math/generic top/libc/config/gpu top/cmake/Modules\n"
    "    echo \"set(LLVM_VERSION_MAJOR $release)\" >top/cmake/Modules/LLVMVersion.cmake\n"
    "    echo {} >top/libc/config/gpu/config.json\n"
    "    echo 'namespace LIBC_NAMESPACE { float logf(float x) { return x; } }' \\\n"
    "        >top/libc/src/math/generic/logf.cpp\n"
    "    [ $release != 23 ] || rm -r top/libc\n"
    "    file=llvm-toolchain-${release}_1.orig.tar.xz\n"
    "    tar -cJf debian/$file top\n"
    "    printf 'Package: llvm-toolchain-%s\\nBinary: llvm-%s\\nVersion: 1-1\\nDirectory: .\\n' "
    "\\\n"
    "        $release $release\n"
    "    printf 'Checksums-Sha256:\\n %s %s %s\\n\\n' \\\n"
    "        $(sha256sum <debian/$file | cut -c-64) $(wc -c <debian/$file) $file\n"
    "done >debian/dists/bookworm/main/source/Sources\n"
    "rm debian/llvm-toolchain-24_*\n";

TEST(it_takes_the_newest_release_that_can_be_had) {
    Clang clang;
    Path apt;
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, clang_open(&clang, &error));
    if (!find_program("apt-get", apt))
        skip_test(NEED_PACKAGE, "this is not Debian");
    CHECK_OK(make_folders(scratch_file("apt"), &error));
    CHECK_STATUS(
        run_words("sh", (const char *const[]){"-c", MAKE_ARCHIVE, "sh", scratch_file("apt"),
                                              built_file("../ulpscope"), NULL}),
        0);
    setenv("APT_CONFIG", scratch_file("apt/apt.conf"), 1);
    const Outcome *outcome = run_words(
        source_file("tools/build-llvm-libm"),
        (const char *const[]){"--build", scratch_file("apt/build"), "--target", "nvptx", NULL});
    unsetenv("APT_CONFIG");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, "from llvm-toolchain-24");
    CHECK_CONTAINS(outcome->err, "from llvm-toolchain-23");
    CHECK_CONTAINS(outcome->out, "llvm-libm 22: 1 kernels");
}
