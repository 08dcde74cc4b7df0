// The ops on resource variables.

#ifndef TFX_DIALECT_TF_TFVARIABLEOPS_TD
#define TFX_DIALECT_TF_TFVARIABLEOPS_TD

include "Dialect/TF/Signatures.td"

// Whole variables

def TF_AssignVariableOp : AssignVariableOpSignature<
    "Sets a variable to `value`", [TF_Accesses<"Assign">]>;
def TF_DestroyResourceOp : DestroyResourceOpSignature<
    "Deletes a variable or another resource", [TF_Accesses<"Destroy">]>;
def TF_DisableCopyOnReadOp : DisableCopyOnReadSignature<
    "Lets later reads of a variable share its buffer; no value changes", [TF_Accesses<"Read">]>;
def TF_ReadVariableOp : ReadVariableOpSignature<
    "The value of a variable",
    [TF_Accesses<"Read">, TF_Shapes<"readVariable">, TF_ReadsItsHandlesType]>;
def TF_VarIsInitializedOp : VarIsInitializedOpSignature<
    "Whether a variable has a value", [TF_Accesses<"HasValue">, TF_Scalar]>;
def TF_VariableShapeOp : VariableShapeSignature<
    "The shape of a variable's value", [TF_Accesses<"Shape">, TF_Shapes<"variableShape">]>;
def TF__ReadVariablesOp : _ReadVariablesOpSignature<
    "The values of several variables", [TF_Accesses<"Read">, TF_Shapes<"readVariable">]>;

// Composite ops, which have decompositions

def TF_AssignAddVariableOp : AssignAddVariableOpSignature<"Adds `value` to a variable">;
def TF_AssignSubVariableOp : AssignSubVariableOpSignature<"Subtracts `value` from a variable">;
def TF_ResourceApplyAdaMaxOp : ResourceApplyAdaMaxSignature<
    "A step of AdaMax, which is Adam with a running maximum for the second moment">;
def TF_ResourceApplyAdadeltaOp : ResourceApplyAdadeltaSignature<
    "A step of Adadelta, which scales by moving averages of gradients and updates">;
def TF_ResourceApplyAdagradOp : ResourceApplyAdagradSignature<
    "A step of Adagrad, which divides by the root of the summed squared gradients">;
def TF_ResourceApplyAdagradDAOp : ResourceApplyAdagradDASignature<
    "A step of Adagrad with dual averaging">;
def TF_ResourceApplyAdagradV2Op : ResourceApplyAdagradV2Signature<
    "A step of Adagrad, with `epsilon` added to the root">;
def TF_ResourceApplyAdamOp : ResourceApplyAdamSignature<
    "A step of Adam, which keeps moving averages of the gradient and its square">;
def TF_ResourceApplyAdamWithAmsgradOp : ResourceApplyAdamWithAmsgradSignature<
    "A step of Adam that divides by the largest second moment so far">;
def TF_ResourceApplyAddSignOp : ResourceApplyAddSignSignature<
    "A step that is longer where the gradient and its average agree in sign">;
def TF_ResourceApplyCenteredRMSPropOp : ResourceApplyCenteredRMSPropSignature<
    "A step of RMSProp that divides by the gradient's deviation">;
def TF_ResourceApplyFtrlOp : ResourceApplyFtrlSignature<
    "A step of \"follow the regularized leader\"">;
def TF_ResourceApplyFtrlV2Op : ResourceApplyFtrlV2Signature<"A step of Ftrl, with L2 shrinkage">;
def TF_ResourceApplyGradientDescentOp : ResourceApplyGradientDescentSignature<
    "Subtracts `alpha` times `delta` from a variable">;
def TF_ResourceApplyKerasMomentumOp : ResourceApplyKerasMomentumSignature<
    "A step with momentum, whose accumulator includes the learning rate">;
def TF_ResourceApplyMomentumOp : ResourceApplyMomentumSignature<
    "A step along a decaying sum of gradients">;
def TF_ResourceApplyPowerSignOp : ResourceApplyPowerSignSignature<
    "AddSign, with the agreement as an exponent">;
def TF_ResourceApplyProximalAdagradOp : ResourceApplyProximalAdagradSignature<
    "A step of Adagrad, followed by L1 and L2 shrinkage">;
def TF_ResourceApplyProximalGradientDescentOp : ResourceApplyProximalGradientDescentSignature<
    "A step of gradient descent, followed by L1 and L2 shrinkage">;
def TF_ResourceApplyRMSPropOp : ResourceApplyRMSPropSignature<
    "A step that divides by a moving root mean square of the gradient">;
def TF_ResourceCountUpToOp : ResourceCountUpToSignature<
    "Returns a counter and adds 1 to it; fails at `limit`", [TF_Scalar]>;
def TF_ResourceGatherOp : ResourceGatherSignature<
    "The rows of a variable at `indices`", [TF_Shapes<"gatherVariable">]>;
def TF_ResourceGatherNdOp : ResourceGatherNdSignature<
    "The slices of a variable at the coordinates in `indices`", [TF_Shapes<"gatherNdVariable">]>;
def TF_ResourceScatterAddOp : ResourceScatterAddSignature<
    "Adds `updates` to some rows of a variable">;
def TF_ResourceScatterDivOp : ResourceScatterDivSignature<
    "Divides some rows of a variable by `updates`">;
def TF_ResourceScatterMaxOp : ResourceScatterMaxSignature<
    "Raises some rows of a variable to at least `updates`">;
def TF_ResourceScatterMinOp : ResourceScatterMinSignature<
    "Lowers some rows of a variable to at most `updates`">;
def TF_ResourceScatterMulOp : ResourceScatterMulSignature<
    "Multiplies some rows of a variable by `updates`">;
def TF_ResourceScatterNdAddOp : ResourceScatterNdAddSignature<
    "Adds `updates` to the slices of a variable at some coordinates">;
def TF_ResourceScatterNdMaxOp : ResourceScatterNdMaxSignature<
    "Raises the slices of a variable at some coordinates to at least `updates`">;
def TF_ResourceScatterNdMinOp : ResourceScatterNdMinSignature<
    "Lowers the slices of a variable at some coordinates to at most `updates`">;
def TF_ResourceScatterNdSubOp : ResourceScatterNdSubSignature<
    "Subtracts `updates` from the slices of a variable at some coordinates">;
def TF_ResourceScatterNdUpdateOp : ResourceScatterNdUpdateSignature<
    "Sets the slices of a variable at some coordinates">;
def TF_ResourceScatterSubOp : ResourceScatterSubSignature<
    "Subtracts `updates` from some rows of a variable">;
def TF_ResourceScatterUpdateOp : ResourceScatterUpdateSignature<"Sets some rows of a variable">;
def TF_ResourceSparseApplyAdadeltaOp : ResourceSparseApplyAdadeltaSignature<
    "A step of Adadelta on the rows at `indices`">;
def TF_ResourceSparseApplyAdagradOp : ResourceSparseApplyAdagradSignature<
    "A step of Adagrad on the rows at `indices`">;
def TF_ResourceSparseApplyAdagradDAOp : ResourceSparseApplyAdagradDASignature<
    "A step of AdagradDA on the rows at `indices`">;
def TF_ResourceSparseApplyAdagradV2Op : ResourceSparseApplyAdagradV2Signature<
    "A step of AdagradV2 on the rows at `indices`">;
def TF_ResourceSparseApplyCenteredRMSPropOp : ResourceSparseApplyCenteredRMSPropSignature<
    "A step of CenteredRMSProp on the rows at `indices`">;
def TF_ResourceSparseApplyFtrlOp : ResourceSparseApplyFtrlSignature<
    "A step of Ftrl on the rows at `indices`">;
def TF_ResourceSparseApplyFtrlV2Op : ResourceSparseApplyFtrlV2Signature<
    "A step of FtrlV2 on the rows at `indices`">;
def TF_ResourceSparseApplyKerasMomentumOp : ResourceSparseApplyKerasMomentumSignature<
    "A step of KerasMomentum on the rows at `indices`">;
def TF_ResourceSparseApplyMomentumOp : ResourceSparseApplyMomentumSignature<
    "A step of Momentum on the rows at `indices`">;
def TF_ResourceSparseApplyProximalAdagradOp : ResourceSparseApplyProximalAdagradSignature<
    "A step of ProximalAdagrad on the rows at `indices`">;
def TF_ResourceSparseApplyProximalGradientDescentOp
    : ResourceSparseApplyProximalGradientDescentSignature<
    "A proximal descent step on the rows at `indices`">;
def TF_ResourceSparseApplyRMSPropOp : ResourceSparseApplyRMSPropSignature<
    "A step of RMSProp on the rows at `indices`">;
def TF_ResourceStridedSliceAssignOp : ResourceStridedSliceAssignSignature<
    "Sets a strided slice of a variable">;
def TF_RngReadAndSkipOp : RngReadAndSkipSignature<
    "Returns a random generator's state, and moves it past `delta` numbers",
    [TF_VariableTyped<[], [0]>, TF_Shapes<"generatorState">]>;
def TF_RngSkipOp : RngSkipSignature<
    "Moves a random generator's state past `delta` numbers", [TF_VariableTyped<[2], []>]>;

#endif // TFX_DIALECT_TF_TFVARIABLEOPS_TD
