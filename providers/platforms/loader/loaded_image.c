// The files of the libraries under test, as they were when they were loaded.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/random.h"
#include "providers/platforms/loader/loader.h"
#include "providers/platforms/loader/sharing.h"
#include "support/elf_file.h"
#include "support/new_file.h"

enum { MOST_COPIES = 256, COPY_SIZE_LIMIT = 16 << 20, MOST_COMPARED = 1 << 18 };

typedef struct Image {
    const struct link_map *map;
    Bytes file;   // mapped, so it costs nothing until it is read
    u64 checksum; // 0 until it is asked for
    struct Image *older;
    const struct link_map *copies[MOST_COPIES]; // by core: see in_copy_for_this_core()
    atomic_bool has_no_copies;
} Image;

static _Atomic(Image *) newest;

void keep_image(void *library) {
    struct link_map *map = NULL;
    struct stat status;
    int file = dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0
                   ? open(map->l_name, O_RDONLY | O_CLOEXEC)
                   : -1;
    if (file < 0)
        return;
    void *bytes = fstat(file, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    Image *image = bytes != MAP_FAILED ? malloc(sizeof *image) : NULL;
    if (image == NULL)
        return;
    *image = (Image){map, {bytes, (size_t)status.st_size}, .older = newest};
    while (!atomic_compare_exchange_weak(&newest, &image->older, image))
        continue;
}

// Only what is loaded counts, and not the header or the notes after it: those depend on the names
// of temporary files.
static u64 checksum_of(Bytes file) {
    size_t head = sizeof(Elf64_Ehdr);
    for (size_t i = 0; i < elf_header(file).e_phnum; i++) {
        Elf64_Phdr note = elf_segment(file, i);
        if (note.p_type == PT_NOTE && note.p_offset < 4096 && note.p_offset + note.p_filesz > head)
            head = note.p_offset + note.p_filesz;
    }
    u64 checksum = 0;
    for (size_t i = 0; i < elf_header(file).e_phnum; i++) {
        Elf64_Phdr segment = elf_segment(file, i);
        size_t from = segment.p_offset > head ? segment.p_offset : head;
        size_t to = segment.p_offset + segment.p_filesz;
        if (segment.p_type == PT_LOAD && from < to && to <= file.size)
            checksum =
                splitmix64(checksum ^ text_checksum((const char *)file.start + from, to - from));
    }
    return checksum;
}

// NULL if no library under test holds the address.
static Image *image_at(const void *address, Dl_info *place) {
    struct link_map *map = NULL;
    Image *image = dladdr1(address, place, (void **)&map, RTLD_DL_LINKMAP) != 0 ? newest : NULL;
    while (image != NULL && image->map != map)
        image = image->older;
    return image;
}

u64 image_checksum(const void *address) {
    Dl_info place;
    Image *image = image_at(address, &place);
    if (image == NULL)
        return 0;
    image->checksum = image->checksum != 0 ? image->checksum : checksum_of(image->file);
    return image->checksum + (u64)((const char *)address - (const char *)place.dli_fbase);
}

// Makes signgam a local symbol of the file. A library that takes it from libm gets `own` in its
// place, as an absolute address, which glibc's loader heeds from 2.28 on. False if it also calls
// another library's gamma function, since it may then read the sign that that one writes.
static bool bind_signgam(Text *file, const int *own) {
    Bytes bytes = bytes_of(file);
    for (size_t i = 0; i < elf_header(bytes).e_shnum; i++) {
        ElfSection symbols = elf_section(bytes, i);
        for (Elf64_Sym symbol; symbols.type == SHT_DYNSYM && elf_take_symbol(&symbols, &symbol);) {
            const char *name = bytes_string(symbols.strings, symbol.st_name);
            if (symbol.st_shndx == SHN_UNDEF && strstr(name, "gamma") != NULL)
                return false;
            if (!list_has("signgam __signgam", name))
                continue;
            symbol.st_info = ELF64_ST_INFO(STB_LOCAL, STT_OBJECT);
            if (symbol.st_shndx == SHN_UNDEF) {
                symbol.st_shndx = SHN_ABS;
                symbol.st_value = (uintptr_t)own;
            }
            memcpy(file->bytes + (symbols.contents.start - bytes.start) - sizeof symbol, &symbol,
                   sizeof symbol);
        }
    }
    return elf_header(bytes).e_shnum > 0 && __GLIBC_PREREQ(2, 28);
}

// The start-up files add one constructor and one destructor to every library.
static bool runs_nothing_by_itself(Bytes file) {
    for (size_t i = 0; i < elf_header(file).e_shnum; i++) {
        ElfSection section = elf_section(file, i);
        if ((section.type == SHT_INIT_ARRAY || section.type == SHT_FINI_ARRAY) &&
            section.size > sizeof(void *))
            return false;
    }
    return true;
}

static bool is_in_signgam(Bytes file, u64 address) {
    for (size_t i = 0; i < elf_header(file).e_shnum; i++) {
        ElfSection symbols = elf_section(file, i);
        for (Elf64_Sym symbol; (symbols.type == SHT_DYNSYM || symbols.type == SHT_SYMTAB) &&
                               elf_take_symbol(&symbols, &symbol);)
            if (address - symbol.st_value < symbol.st_size &&
                list_has("signgam __signgam", bytes_string(symbols.strings, symbol.st_name)))
                return true;
    }
    return false;
}

// Whether the variables of both have the same values, but for signgam and for pointers into
// themselves. If not, the library keeps a state, and the copy could give other results.
// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as integers
static bool has_same_state(const Image *image, const struct link_map *copy) {
    const u64 ours = image->map->l_addr, its = copy->l_addr;
    for (size_t i = 0; i < elf_header(image->file).e_shnum; i++) {
        ElfSection section = elf_section(image->file, i);
        if ((section.flags & SHF_TLS) ||
            ((section.flags & SHF_WRITE) && section.size > MOST_COMPARED))
            return false;
        if (!(section.flags & SHF_WRITE) || !(section.flags & SHF_ALLOC) ||
            starts_with(section.name, ".got") || section.type == SHT_DYNAMIC)
            continue;
        for (u64 at = section.address & ~7ULL; at < section.address + section.size; at += 8) {
            u64 original = *(const volatile u64 *)(ours + at),
                other = *(const volatile u64 *)(its + at);
            u64 changed = original - ours == other - its ? 0 : original ^ other;
            if (((u32)changed != 0 && !is_in_signgam(image->file, at)) ||
                (changed >> 32 != 0 && !is_in_signgam(image->file, at + 4)))
                return false;
        }
    }
    return true;
}
// NOLINTEND(performance-no-int-to-ptr)

// The loader takes a file of another name for another library. One that needs more than the C
// library would share that with its original, so it is not copied.
static const struct link_map *load_copy(Bytes original, const int *own_signgam) {
    Path scratch;
    Error ignored;
    if (original.size > COPY_SIZE_LIMIT || !runs_nothing_by_itself(original) ||
        memmem(original.start, original.size, "signgam", sizeof "signgam") == NULL ||
        !make_scratch(scratch, &ignored))
        return NULL;
    Text file = {0};
    text_append(&file, (const char *)original.start, original.size);
    const char *path = PRINTED("%s/copy.so", scratch);
    void *library = !file.failed && bind_signgam(&file, own_signgam) &&
                            write_file(path, file.bytes, file.size, &ignored) &&
                            sharing_of(path) == SHARES_NOTHING
                        ? load_under_test(path, NULL, &ignored)
                        : NULL;
    remove_scratch(scratch);
    text_free(&file);
    struct link_map *map = NULL;
    return library != NULL && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 ? map : NULL;
}

void *in_copy_for_this_core(void *address) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        _Alignas(128) int value; // processors fetch cache lines in pairs
    } signs[MOST_COPIES];
    Dl_info place;
    Image *image = image_at(address, &place);
    if (image == NULL)
        return address;
    unsigned core = (unsigned)sched_getcpu() % MOST_COPIES;
    pthread_mutex_lock(&lock);
    if (image->copies[core] == NULL && !image->has_no_copies)
        image->copies[core] = load_copy(image->file, &signs[core].value);
    const struct link_map *copy = image->copies[core];
    pthread_mutex_unlock(&lock);
    if (copy != NULL && !image->has_no_copies && has_same_state(image, copy))
        return (char *)address + (ptrdiff_t)(copy->l_addr - image->map->l_addr);
    image->has_no_copies = true;
    return address;
}
