#ifndef TFX_DIALECT_TFTYPE_TD
#define TFX_DIALECT_TFTYPE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpBase.td"

def TFType_Dialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::mlir::tf_type";
  let summary = "TensorFlow's element types and attribute values";
  // Bytecode does not load a dialect for the name of an attribute.
  let dependentDialects = ["::mlir::tfx::TFXDialect"];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

class TFType_Type<string name, string keyword, list<Trait> traits = []>
    : TypeDef<TFType_Dialect, name, traits> {
  let mnemonic = keyword;
}

class TFType_TypeWithSubtypes<string name> : TFType_Type<name, !tolower(name)> {
  let parameters = (ins OptionalArrayRefParameter<"::mlir::TensorType">:$subtypes);
  let assemblyFormat = "(`<` $subtypes^ `>`)?";
}

def TFType_Resource : TFType_TypeWithSubtypes<"Resource"> {
  let summary = "resource handle";
  let description = "The subtype of a variable's handle is the type of the variable's value.";
}

def TFType_Variant : TFType_TypeWithSubtypes<"Variant"> {
  let summary = "opaque value, such as a tensor list or a dataset";
}

def TFType_String : TFType_Type<"String", "string"> { let summary = "byte string"; }

foreach name = ["Qint8", "Qint16", "Qint32", "Quint8", "Quint16"] in
  def TFType_ # name : TFType_Type<name, !tolower(name)> { let summary = "quantized integer"; }

// TensorFlow's `tfg` dialect uses these two.
def TFType_Control : TFType_Type<"GraphControl", "control"> { let summary = "control edge"; }
def TFType_OpaqueTensor : TFType_Type<"OpaqueTensor", "tensor"> {
  let summary = "tensor of unknown dtype and shape";
}

def RefType : TypeInterface<"RefType"> {
  let cppNamespace = "::mlir::tf_type";
  let description = "The element type of a mutable TF1 tensor.";
  let methods = [
    InterfaceMethod<"The element type that a read gives.", "::mlir::Type", "getValueType">
  ];
}

class TFType_Ref<string name, string valueType, string keyword = !tolower(name)>
    : TFType_Type<name # "Ref", keyword # "ref", [RefType]> {
  let summary = "reference to a mutable tensor";
  let extraClassDeclaration =
      "::mlir::Type getValueType() const { auto *c = getContext(); return " # valueType # "; }";
}

foreach width = [2, 4, 8, 16, 32, 64] in {
  def TFType_Int # width # Ref
      : TFType_Ref<"Int" # width, "IntegerType::get(c, " # width # ")">;
  def TFType_Uint # width # Ref
      : TFType_Ref<"Uint" # width, "IntegerType::get(c, " # width # ", IntegerType::Unsigned)">;
}
foreach name = ["String", "Qint8", "Qint16", "Qint32", "Quint8", "Quint16", "Float4E2M1FN",
                "Float8E5M2", "Float8E5M2FNUZ", "Float8E4M3FN", "Float8E4M3FNUZ",
                "Float8E4M3B11FNUZ", "BFloat16"] in
  def TFType_ # name # Ref : TFType_Ref<name, name # "Type::get(c)">;
def TFType_BoolRef : TFType_Ref<"Bool", "IntegerType::get(c, 1)">;
def TFType_HalfRef : TFType_Ref<"Half", "Float16Type::get(c)">;
def TFType_FloatRef : TFType_Ref<"Float", "Float32Type::get(c)", "f32">;
def TFType_DoubleRef : TFType_Ref<"Double", "Float64Type::get(c)", "f64">;
def TFType_Complex64Ref : TFType_Ref<"Complex64", "ComplexType::get(Float32Type::get(c))">;
def TFType_Complex128Ref : TFType_Ref<"Complex128", "ComplexType::get(Float64Type::get(c))">;
def TFType_ResourceRef : TFType_Ref<"Resource", "ResourceType::get(c, {})">;
def TFType_VariantRef : TFType_Ref<"Variant", "VariantType::get(c, {})">;

class TFType_Attr<string name, string keyword, list<Trait> traits = []>
    : AttrDef<TFType_Dialect, name, traits> {
  let mnemonic = keyword;
}

def TFType_ShapeAttr : TFType_Attr<"Shape", "shape"> {
  let summary = "shape, as in `#tf_type.shape<?x3>`, or `<*>` for an unknown rank";
  let parameters = (ins ArrayRefParameter<"int64_t">:$dimensions, "bool":$unranked);
  let hasCustomAssemblyFormat = 1;
}

def TFType_FuncAttr : TFType_Attr<"Func", "func"> {
  let summary = "function with attributes, as in `#tf_type.func<@f, {a = 1}>`";
  let parameters = (ins "::mlir::SymbolRefAttr":$name, "::mlir::DictionaryAttr":$attrs);
  let hasCustomAssemblyFormat = 1;
}

def TFType_PlaceholderAttr : TFType_Attr<"Placeholder", "placeholder"> {
  let summary = "stands for an attribute of the enclosing function";
  let parameters = (ins StringRefParameter<>:$value);
  let assemblyFormat = "`<` $value `>`";
}

def TFType_TensorProtoAttr : TFType_Attr<"TensorProto", "tensor_proto", [ElementsAttrInterface]> {
  let summary = "tensor that `dense` cannot hold";
  let description = "The value is `tftensor$` and a TensorProto in text form, printed in hex.";
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
                        StringRefParameter<>:$value);
  let hasCustomAssemblyFormat = 1;
}

def TFType_GpuDeviceMetadataAttr : TFType_Attr<"GpuDeviceMetadata", "gpu_device_metadata"> {
  let summary = "compute capability of a GPU in `tf.devices`";
  let parameters = (ins "int32_t":$cc_major, "int32_t":$cc_minor);
  let assemblyFormat = "`<` struct(params) `>`";
}

// No pass looks into these two, so they keep their spelling.
foreach names = [["FullType", "full_type"], ["Version", "version"]] in
  def TFType_ # names[0] # Attr : TFType_Attr<names[0], names[1]> {
    let summary = "kept as written";
    let parameters = (ins StringRefParameter<>:$spelling);
    let hasCustomAssemblyFormat = 1;
  }

#endif // TFX_DIALECT_TFTYPE_TD
