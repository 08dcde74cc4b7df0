// The C++ behind td/ListsAsRows.td, which says what each means. `builder` is the rewriter of
// Lists.cpp.

#ifndef TFX_LIB_CONVERSION_TFTOLINALG_LISTROWS_H
#define TFX_LIB_CONVERSION_TFTOLINALG_LISTROWS_H

#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx::lowering {

Value itemsOf(OpBuilder &builder, Value list);
drr::Values itemsOf(OpBuilder &builder, ValueRange lists);
Value lengthOf(OpBuilder &builder, Value list);
Value hold(OpBuilder &builder, Value list, Value items, Value length);
Value startList(OpBuilder &builder, Value list);
Value findRow(OpBuilder &builder, Value list, Value index);
Value stackRows(OpBuilder &builder, Value list, Value result);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_LISTROWS_H
