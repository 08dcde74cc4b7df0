#ifndef TFX_DIALECT_TF_TFTYPECONSTRAINTS_TD
#define TFX_DIALECT_TF_TFTYPECONSTRAINTS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"

class TF_Dtype<int dataType, string dtypeName> {
  int number = dataType;
  string name = dtypeName;
}

// DT_FLOAT32 and so on, in the order of TensorFlow's DataType numbers.
defvar TF_DtypeNames = [
  "float32", "float64", "int32", "uint8", "int16", "int8", "string", "complex64", "int64", "bool",
  "qint8", "quint8", "qint32", "bfloat16", "qint16", "quint16", "uint16", "complex128", "float16",
  "resource", "variant", "uint32", "uint64", "float8_e5m2", "float8_e4m3fn", "float8_e4m3fnuz",
  "float8_e4m3b11fnuz", "float8_e5m2fnuz", "int4", "uint4", "int2", "uint2", "float4_e2m1fn"];
foreach index = !range(TF_DtypeNames) in
  def DT_ # !toupper(TF_DtypeNames[index]) : TF_Dtype<!add(index, 1), TF_DtypeNames[index]>;

// A TF1 reference to one of `dtypes` will do too.
class TF_TensorOf<list<TF_Dtype> dtypes> : Type<
    CPred<"::mlir::tf_type::isTensorOf($_self, " #
          !foldl(0, dtypes, mask, dtype, !or(mask, !shl(1, dtype.number))) # ")">,
    "tensor of " # !interleave(!foreach(dtype, dtypes, dtype.name), ", "), "::mlir::TensorType">;

def TF_Tensor : Type<CPred<"::mlir::tf_type::isTensorOf($_self)">, "tensor of any dtype",
                     "::mlir::TensorType">;

def TF_Handle : Type<CPred<"::mlir::tf_type::isHandle($_self)">, "tensor of resource handles",
                     "::mlir::TensorType">;
def TF_ReadHandle : Arg<TF_Handle, "", [MemRead]>;
def TF_WrittenHandle : Arg<TF_Handle, "", [MemRead, MemWrite]>;

#endif // TFX_DIALECT_TF_TFTYPECONSTRAINTS_TD
