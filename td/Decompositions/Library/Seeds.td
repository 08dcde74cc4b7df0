// Stateless random ops that take a seed, as those that take a key and a counter.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"seeds">;

class UnsignedWords<int count>
    : NativeCodeCall<"RankedTensorType::get(" # count # ", $_builder.getIntegerType(64, false))">;

class FromSeed<Op op, Op twin> : Decompose<op,
  [(TF_StatelessRandomGetKeyCounterOp:$state $seed, (returnType (UnsignedWords<1>), (UnsignedWords<2>))),
   (twin $shape, $state__0, $state__1, (CastTo<I32> (Index<1>)))]>;

def UniformFromSeed : FromSeed<TF_StatelessRandomUniformOp, TF_StatelessRandomUniformV2Op>;
def NormalFromSeed : FromSeed<TF_StatelessRandomNormalOp, TF_StatelessRandomNormalV2Op>;
