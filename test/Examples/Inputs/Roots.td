include "Decompositions/Vocabulary.td"
include "mlir/Dialect/Math/IR/MathOps.td"

def roots : BackEnd<[CppDialect<"math", "::mlir::math::MathDialect", "mlir/Dialect/Math/IR/Math.h">],
                    InMlirRunner> {
  let needsStaticShapes = true;
}

def SqrtToMath : Decompose<TF_SqrtOp,
  [(Math_SqrtOp $x, ConstantEnumCase<Arith_FastMathAttr, "none">)],
  [(DtypeIs<[DT_FLOAT32]> $x)]>, LowersTo<roots>;
