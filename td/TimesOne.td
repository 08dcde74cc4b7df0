// For -tfx-fold-into-weights, after the scales that have a layer to go to. Keras's swish has such a
// product.

include "Decompositions/Vocabulary.td"

class ByOne<dag product>
    : Pat<product, (Just $x), [(FloatIs<"1"> $c), (Example<"x=shape(2, 3), c=1">)]>;
def TimesOne : ByOne<(Mul $x, $c)>;
def OneTimes : ByOne<(Mul $c, $x)>;
