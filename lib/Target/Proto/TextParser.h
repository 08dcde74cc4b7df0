#ifndef TFX_LIB_TARGET_PROTO_TEXTPARSER_H
#define TFX_LIB_TARGET_PROTO_TEXTPARSER_H

#include "Support.h"

#include <google/protobuf/text_format.h>

namespace mlir::tfx::graph {

/// `mergeText` with a parser that the caller has set up, for one use.
Error mergeText(StringRef text, google::protobuf::Message &message,
                google::protobuf::TextFormat::Parser &parser);

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_PROTO_TEXTPARSER_H
