// Where the variables of a subgraph go.

#ifndef TFX_LIB_TARGET_SAVEDMODEL_VARIABLES_H
#define TFX_LIB_TARGET_SAVEDMODEL_VARIABLES_H

#include "Subgraph.h"

namespace mlir::tfx::saved_model {

struct VariableUses {
  Node *variable;
  /// Each comes after the one whose output it takes.
  SmallVector<Node *> forwarders;
  /// The other uses, but for those below.
  SmallVector<Use> readers;
  /// The nodes that need a reference variable itself.
  SmallVector<Node *> writers;

  proto::DataType getDtype() const { return getAttr(*variable->variable, "dtype").type(); }
};

VariableUses findUses(Node *variable);

/// The nodes that change the variable, or pass it on to where it cannot be followed.
SmallVector<Node *> findPossibleWriters(Node *variable);

/// A NoOp that waits for all that `user` waits for. None if its one input is all that it does.
SmallVector<Node *, 1> addGate(Subgraph &subgraph, Node *user);

/// An Assign of another size gives a reference variable a new tensor, and leaves the old one to the
/// nodes that took it before. Makes the users of those nodes see that one.
void keepReplacedTensors(Subgraph &subgraph, const VariableUses &uses);

/// Leaves only resource variables, each with one handle, whose `variable` is set.
Error lowerVariables(Subgraph &subgraph);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_VARIABLES_H
