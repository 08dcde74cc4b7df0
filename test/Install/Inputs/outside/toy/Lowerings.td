include "BackEnd.td"

class ToToy<Op op, dag result>
    : Decompose<op, [result], [(DtypeIs<FloatTypes> $x)]>, LowersTo<toy>;

def NegToToy : ToToy<TF_NegOp, (Toy_NegateOp $x)>;
def SubToToy : ToToy<TF_SubOp, (Toy_AddOp $x, (Toy_NegateOp $y))>;
