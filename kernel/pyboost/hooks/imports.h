// Redirects the calls that MindSpore's libraries make to an exported function.
#pragma once

namespace gnn::pyboost {

// Points their import slots for the mangled `symbol` at `replacement`, after setting `*original` to the
// function itself. False if they do not call it through slots, or those cannot be written.
bool RedirectImports(const char *symbol, void *replacement, void **original);

}  // namespace gnn::pyboost
