// The table of TensorFlow's op signatures, which is how the dialect knows the ops outside ODS.

#ifndef TFX_DIALECT_TFSIGNATURES_H
#define TFX_DIALECT_TFSIGNATURES_H

#include "mlir/IR/Operation.h"

namespace mlir::TF {

/// An op's entry in TensorFlow's registry, and which of its rules the verifier enforces: those that
/// TensorFlow's verifier does, or the registry's own if TensorFlow's dialect lacks the op.
struct OpSignature {
  enum class Effect : uint8_t {
    None,
    /// Each run gives a new value, such as a random one, and changes nothing else.
    Fresh,
    /// Only reads what its handles stand for.
    Reads,
    Any,
  };

  enum Flag : uint16_t {
    Stateful = 1,
    OperandSegments = 2,
    ResultSegments = 4,
    Verified = 8,
    Broadcasts = 16,
    KeepsShape = 32,
    /// It may wait until another op has run.
    Blocks = 64,
    /// It overwrites the buffer of its first input.
    InPlace = 128,
    /// Its one result has the broadcast of its operands' shapes.
    Elementwise = 256,
  };

  /// `Tied` arguments with the same `typeAttr` must have the same dtype.
  enum ArgFlag : uint8_t { Ref = 1, Tied = 2 };

  struct Arg {
    const char *name;
    /// These three are empty, or name an attribute.
    const char *typeAttr;
    const char *numberAttr;
    const char *typeListAttr;
    /// The DataType number, if it is fixed.
    uint8_t dtype;
    uint8_t flags;
    /// For `tf_type::isTensorOf`.
    uint64_t dtypes;

    bool isList() const { return *numberAttr || *typeListAttr; }
  };

  enum AttrFlag : uint8_t { HasDefault = 1, Required = 2, OfKind = 4, HasMinimum = 8 };

  struct Attr {
    const char *name;
    /// As the registry spells it, such as `list(int)`.
    const char *kind;
    /// An AttrValue in text form.
    const char *defaultValue;
    /// The allowed strings with `|` between them, or empty.
    const char *choices;
    uint8_t flags;
    /// Of an integer, or of a list's length.
    int64_t minimum;
  };

  const char *name;
  /// The attributes that the IR leaves out because the types say the same, with spaces between.
  const char *implied;
  Effect effect;
  uint16_t flags;
  std::initializer_list<Arg> inputs;
  std::initializer_list<Arg> outputs;
  std::initializer_list<Attr> attrs;
};

/// The producer number of the TensorFlow that the table is from.
extern const int kGraphDefVersion;

/// Takes a name without `tf.`. Null for an op that is in no registry.
const OpSignature *findOpSignature(StringRef name);

LogicalResult verifySignature(Operation *op, const OpSignature &signature);

} // namespace mlir::TF

#endif // TFX_DIALECT_TFSIGNATURES_H
