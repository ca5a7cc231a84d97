// The site's folder: which files are written, and which are removed.
#include "tools/report/html.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"
#include "support/new_file.h"

#define INDEX "index.html"

// It holds the page's name, so that a user's copy of a page is not ours.
void html_signature(Text *out, const char *name) {
    markup(out, "<!DOCTYPE html>\n<!-- %s, written by ulpscope. The next report replaces it. -->\n",
           name);
}

static bool is_ours(const char *path) {
    Text signature = {0};
    html_signature(&signature, base_name(path));
    char start[512] = "";
    FILE *file = is_file(path) ? fopen(path, "re") : NULL;
    if (file != NULL) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    bool ours = !signature.failed && starts_with(start, text_string(&signature));
    text_free(&signature);
    return ours;
}

static bool place_page(const char *folder, const char *name, Path path, Error *error) {
    struct stat status;
    if (!print_to(path, sizeof(Path), "%s/%s", folder, name))
        return fail(error, ERROR_USAGE, "the path is too long: %s", folder);
    return lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0) ||
           is_ours(path) ||
           fail(error, ERROR_USAGE,
                "%s is not a page of an earlier report: move it, or choose another folder", path);
}

static bool is_current(const ReportModel *model, const char *name) {
    for (size_t i = 0; i < model->tests.count; i++)
        if (same_text(model->tests.items[i].page, name))
            return true;
    return false;
}

static bool remove_stale_pages(const ReportModel *model, const char *folder, Error *error) {
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return fail(error, ERROR_FAILED, "cannot read %s: %s", folder, strerror(errno));
    bool removed = true;
    for (const struct dirent *entry; removed && (entry = readdir(listing)) != NULL;) {
        Path path;
        if (starts_with(entry->d_name, "fn-") && !is_current(model, entry->d_name) &&
            PRINT_TO(path, "%s/%s", folder, entry->d_name) && is_ours(path) && unlink(path) != 0 &&
            errno != ENOENT)
            removed = fail(error, ERROR_FAILED, "cannot remove %s: %s", path, strerror(errno));
    }
    closedir(listing);
    return removed;
}

// The index comes last, and old pages go after it, so that no link is ever dead.
static bool write_pages(const ReportModel *model, const Notices *notices, const char *folder,
                        Error *error) {
    Path path;
    Path index;
    Text out = {0};
    if (!place_page(folder, INDEX, index, error))
        return false;
    for (size_t i = 0; i < model->tests.count; i++)
        if (!place_page(folder, model->tests.items[i].page, path, error))
            return false;
    for (size_t i = 0; i < model->tests.count; i++) {
        PRINT_TO(path, "%s/%s", folder, model->tests.items[i].page);
        html_function(&(TestPage){&out, model, &model->tests.items[i]}, notices);
        if (!deliver(&out, path, error))
            return false;
    }
    html_index(&out, model, notices);
    return deliver(&out, index, error) && remove_stale_pages(model, folder, error);
}

bool check_site_folder(const char *folder, Error *error) {
    Path index;
    if (*folder == '\0' || same_text(folder, "-"))
        return fail(error, ERROR_USAGE, "a site needs a folder, not '%s'", folder);
    return make_folders(folder, error) && place_page(folder, INDEX, index, error) &&
           check_writable(index, error);
}

bool write_html(const Report *report, const char *folder, Error *error) {
    ReportModel model;
    if (!check_site_folder(folder, error) || !report_model_init(&model, report, error))
        return false;
    Notices notices;
    notices_init(&notices, &model);
    bool written =
        notices.failed ? fail_for_memory(error) : write_pages(&model, &notices, folder, error);
    notices_free(&notices);
    report_model_free(&model);
    return written;
}
