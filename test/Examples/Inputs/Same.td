include "Lowering/Vocabulary.td"

def Same : Lower<TF_GuaranteeConstOp, [(Just $input)]>;
