include "Decompositions/Vocabulary.td"
include "ToyOps.td"

def toy : BackEnd<[CppDialect<"toy", "::toy::ToyDialect", "Toy.h">], InTensorFlow<"toy-meanings">> {
  let needsStaticShapes = true;
}
