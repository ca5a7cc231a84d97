// Which function or table refers to which, in the text of a module's IR.
#pragma once

#include "support/arena.h"
#include "support/text_list.h"

typedef struct {
    Arena arena;
    TextList defined; // the names that the module defines
    struct {
        LIST_OF(Texts);
    } uses; // for each of those, the names that it uses
} CallGraph;

CallGraph call_graph(const char *ir);
void call_graph_free(CallGraph *graph);

// The undefined names that `root` reaches, but for LLVM's intrinsics, sorted. The list has `failed`
// set if memory ran out, here or for the graph.
TextList call_graph_leaves(const CallGraph *graph, const char *root);
