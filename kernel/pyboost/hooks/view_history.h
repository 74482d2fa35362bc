// On CPU, MindSpore copies each view that a built-in backward op reads, and does not record the copy. An eager second
// derivative then silently lacks whatever passed through the view. The backward pass of a split, which that of a
// concatenation makes, does not copy at all: it reads each view's storage as it lies.
#pragma once

namespace gnn::pyboost {

// Has those copies made and recorded from here on. False if this build of MindSpore cannot be made to.
bool KeepViewHistory();

}  // namespace gnn::pyboost
