// Random numbers.

#ifndef TFX_DIALECT_TF_TFRANDOMOPS_TD
#define TFX_DIALECT_TF_TFRANDOMOPS_TD

include "Dialect/TF/Signatures.td"

def TF_MultinomialOp : MultinomialSignature<
    "Draws classes by their logits", [TF_Shapes<"multinomial">]>;
def TF_RandomStandardNormalOp : RandomStandardNormalSignature<
    "Draws from the normal distribution", [TF_SizesIn<0>]>;
def TF_RandomUniformOp : RandomUniformSignature<"Draws evenly from 0 up to 1", [TF_SizesIn<0>]>;
def TF_RandomUniformIntOp : RandomUniformIntSignature<
    "Draws integers evenly from `minval` up to `maxval`", [TF_SizesIn<0>]>;
def TF_StatelessMultinomialOp : StatelessMultinomialSignature<
    "Multinomial, from a seed", [TF_Shapes<"multinomial">]>;
def TF_StatelessRandomGetKeyCounterOp : StatelessRandomGetKeyCounterSignature<
    "The key and the counter that a seed stands for", [TF_Shapes<"keyAndCounter">]>;
def TF_StatelessRandomNormalOp : StatelessRandomNormalSignature<
    "RandomStandardNormal, from a seed", [TF_SizesIn<0>]>;
def TF_StatelessRandomNormalV2Op : StatelessRandomNormalV2Signature<
    "RandomStandardNormal, from a key and a counter", [TF_SizesIn<0>]>;
def TF_StatelessRandomUniformOp : StatelessRandomUniformSignature<
    "RandomUniform, from a seed", [TF_SizesIn<0>]>;
def TF_StatelessRandomUniformIntOp : StatelessRandomUniformIntSignature<
    "RandomUniformInt, from a seed", [TF_SizesIn<0>]>;
def TF_StatelessRandomUniformIntV2Op : StatelessRandomUniformIntV2Signature<
    "RandomUniformInt, from a key and a counter", [TF_SizesIn<0>]>;
def TF_StatelessRandomUniformV2Op : StatelessRandomUniformV2Signature<
    "RandomUniform, from a key and a counter", [TF_SizesIn<0>]>;
def TF_StatelessTruncatedNormalOp : StatelessTruncatedNormalSignature<
    "TruncatedNormal, from a seed", [TF_SizesIn<0>]>;
def TF_StatelessTruncatedNormalV2Op : StatelessTruncatedNormalV2Signature<
    "TruncatedNormal, from a key and a counter", [TF_SizesIn<0>]>;
def TF_TruncatedNormalOp : TruncatedNormalSignature<
    "Draws from the normal distribution, within two deviations", [TF_SizesIn<0>]>;

#endif // TFX_DIALECT_TF_TFRANDOMOPS_TD
