// Puts an eager call on MindSpore's autograd tape. A bare pyboost call records nothing, and its gradient is zero.
#pragma once

#include "kernel/pyboost/call.h"
#include "ops/op_def.h"

namespace gnn::pyboost {

// Whether a gradient may be asked for any of these arguments.
bool IsRecording(const mindspore::ValuePtrList &args);

// The backward pass calls the same Python rule as a graph's does. The ops that the rule calls are recorded in turn,
// which gives higher derivatives.
class Recording {
 public:
  Recording(const mindspore::ops::OpDef &def, pybind11::handle rule, const pybind11::tuple &args);

  // The arguments to run with: a rule may ask for an extra output that only it needs.
  const pybind11::tuple &args() const { return args_; }
  void Finish(const Call &call) const;

 private:
  const mindspore::ops::OpDef &def_;
  pybind11::handle rule_;
  pybind11::tuple args_;
  // The names of the arguments and outputs whose values the rule does not read. Only their shapes are kept.
  pybind11::tuple unread_;
};

}  // namespace gnn::pyboost
