#include "providers/ocml/call_graph.h"

#include <stdlib.h>
#include <string.h>

// The first name on a line that defines something is what it defines.
CallGraph call_graph(const char *ir) {
    CallGraph graph = {0};
    for (const char *line = ir; *line != '\0';) {
        size_t size = strcspn(line, "\n");
        bool defines = starts_with(line, "define ") ||
                       (*line == '@' && memmem(line, size, " = extern", 9) == NULL);
        const char *at = defines || *line == ' ' ? line : line + size;
        while ((at = memchr(at, '@', line + size - at)) != NULL) {
            at++;
            const char *name = arena_print(&graph.arena, "%.*s", (int)strcspn(at, " (),\n"), at);
            if (defines) {
                text_list_add(&graph.defined, name);
                LIST_ADD(&graph.arena, graph.uses, (Texts){0});
            } else if (graph.uses.count > 0) {
                LIST_ADD(&graph.arena, graph.uses.items[graph.uses.count - 1], name);
            }
            defines = false;
        }
        line += size + (line[size] != '\0');
    }
    return graph;
}

void call_graph_free(CallGraph *graph) {
    arena_free(&graph->arena);
    text_list_free(&graph->defined);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

TextList call_graph_leaves(const CallGraph *graph, const char *root) {
    TextList reached = {.failed = graph->arena.failed || graph->defined.failed};
    text_list_add(&reached, root);
    for (size_t i = 0; i < reached.count && !reached.failed; i++) { // the list grows meanwhile
        size_t place = text_list_find(&graph->defined, reached.texts[i]);
        if (place != NOT_LISTED)
            FOR_EACH (name, graph->uses.items[place])
                text_list_include(&reached, *name);
    }
    TextList leaves = {.failed = reached.failed};
    if (reached.count > 0) // this spoils its hash table, which is not used again
        qsort((void *)reached.texts, reached.count, sizeof *reached.texts, compare_names);
    for (size_t i = 0; i < reached.count; i++)
        if (!text_list_has(&graph->defined, reached.texts[i]) &&
            !starts_with(reached.texts[i], "llvm."))
            text_list_add(&leaves, reached.texts[i]);
    text_list_free(&reached);
    return leaves;
}
