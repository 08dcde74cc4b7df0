// Values that the reader needs to know itself.

#ifndef TFX_LIB_TARGET_SAVEDMODEL_VALUES_H
#define TFX_LIB_TARGET_SAVEDMODEL_VALUES_H

#include "Model.h"

namespace mlir::tfx::saved_model {

/// Takes one element, which fills a static shape, or a list: `1,2` or nested as in JSON.
Expected<ElementsAttr> parseValue(StringRef text, TensorType type);

/// A scalar flag or real number, if a double holds it exactly.
std::optional<double> getScalar(ElementsAttr value);
std::optional<double> getScalar(const proto::Tensor &tensor, graph::Converter &converter);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_VALUES_H
