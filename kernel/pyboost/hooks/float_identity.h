// A graph holds a Python float as a float32 beside its 64 bits, and compares only the first. So a function that is
// called with two floats that round alike is compiled once, and silently gets the first of them both times.
#pragma once

namespace gnn::pyboost {

// Has all 64 bits compared from here on. False if this build of MindSpore cannot be made to.
bool TellFloatsApart();

}  // namespace gnn::pyboost
