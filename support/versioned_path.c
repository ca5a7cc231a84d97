#include "support/versioned_path.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <unistd.h>

bool find_versioned(const char *path, Path found) {
    if (access(path, F_OK) == 0)
        return print_to(found, sizeof(Path), "%s", path);
    const char *name = base_name(path);
    Path folder;
    PRINT_TO(folder, "%.*s.", (int)(name - path), path);
    DIR *entries = opendir(folder);
    if (entries == NULL)
        return false;
    *found = '\0';
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        if (!starts_with(entry->d_name, name))
            continue;
        const char *suffix = entry->d_name + strlen(name);
        Path candidate;
        if ((*suffix == '.' || *suffix == '-') && isdigit((unsigned char)suffix[1]) &&
            PRINT_TO(candidate, "%s%s", path, suffix) && access(candidate, F_OK) == 0 &&
            strverscmp(candidate, found) > 0)
            print_to(found, sizeof(Path), "%s", candidate);
    }
    closedir(entries);
    return *found != '\0';
}
