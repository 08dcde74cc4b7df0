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

defvar TF_Dtypes = !foreach(name, TF_DtypeNames, !cast<TF_Dtype>("DT_" # !toupper(name)));

// The named sets. generate_ods.py spells what an op takes with these, the largest first.
defvar TF_Indices = [DT_INT32, DT_INT64];
defvar TF_Signed = !listconcat(TF_Indices, [DT_INT8, DT_INT16]);
defvar TF_Unsigned = [DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64];
defvar TF_Integers = !listconcat(TF_Signed, TF_Unsigned);
defvar TF_Nibbles = [DT_INT4, DT_UINT4];
defvar TF_Floats = [DT_FLOAT16, DT_BFLOAT16, DT_FLOAT32, DT_FLOAT64];
defvar TF_ByteFloats = [DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN];
defvar TF_AllFloats = !listconcat(TF_Floats, TF_ByteFloats);
defvar TF_Complex = [DT_COMPLEX64, DT_COMPLEX128];
defvar TF_Inexact = !listconcat(TF_AllFloats, TF_Complex);
defvar TF_Quantized = [DT_QINT8, DT_QUINT8, DT_QINT16, DT_QUINT16, DT_QINT32];
defvar TF_Reals = !listconcat(TF_Floats, TF_Integers);
defvar TF_AllReals = !listconcat(TF_Reals, TF_ByteFloats, TF_Nibbles);
defvar TF_PlainNumbers = !listconcat(TF_Reals, TF_Complex);
defvar TF_Numbers = !listconcat(TF_PlainNumbers, TF_Quantized);
defvar TF_AllNumbers = !listconcat(TF_Numbers, TF_ByteFloats, TF_Nibbles);

class TF_DtypeSet<list<TF_Dtype> dtypes> {
  int mask = !foldl(0, dtypes, sum, dtype, !or(sum, !shl(1, dtype.number)));
  list<TF_Dtype> sorted = !filter(dtype, TF_Dtypes, !and(!srl(mask, dtype.number), 1));
}

// A TF1 reference to one of `dtypes` will do too.
class TF_TensorOf<list<TF_Dtype> dtypes> : Type<
    CPred<"::mlir::tf_type::isTensorOf($_self, " # TF_DtypeSet<dtypes>.mask # ")">,
    "tensor of " # !interleave(!foreach(dtype, TF_DtypeSet<dtypes>.sorted, dtype.name), ", "),
    "::mlir::TensorType">;

def TF_Tensor : Type<CPred<"::mlir::tf_type::isTensorOf($_self)">, "tensor of any dtype",
                     "::mlir::TensorType">;

def TF_Handle : Type<CPred<"::mlir::tf_type::isHandle($_self)">, "tensor of resource handles",
                     "::mlir::TensorType">;
def TF_ReadHandle : Arg<TF_Handle, "", [MemRead]>;
def TF_WrittenHandle : Arg<TF_Handle, "", [MemRead, MemWrite]>;

#endif // TFX_DIALECT_TF_TFTYPECONSTRAINTS_TD
