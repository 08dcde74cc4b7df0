#include "BoundTensors.h"
#include "Transforms/Utils/Editing.h"
#include "ValueSources.h"
#include "Vocabularies.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Passes.h"
#include "tfx/Support/AssetFiles.h"
#include "tfx/Support/Nodes.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

namespace mlir::tfx {

#define GEN_PASS_DEF_EMBEDASSETSPASS
#include "tfx/Passes.h.inc"

namespace {

using tf_saved_model::AssetOp;

/// An op that reads an asset, and the constants that take the file's place.
struct Embedding {
  Operation *reader;
  SmallVector<DenseElementsAttr, 2> constants;
};

bool fillsTable(Operation *op) {
  return TF::hasTrait(op, TF::trait::FillsTableFromFile) && op->getNumOperands() == 2;
}

bool readsWholeFile(Operation *op) {
  return TF::hasTrait(op, TF::trait::ReadsFile) && op->getNumOperands() == 1 &&
         op->getNumResults() == 1;
}

void apply(const Embedding &embedding) {
  Operation *reader = embedding.reader;
  OpBuilder builder(reader);
  if (readsWholeFile(reader)) {
    Value content = TF::ConstOp::create(builder, reader->getLoc(), embedding.constants[0]);
    reader->getResult(0).replaceAllUsesWith(
        castIfNeeded(builder, reader->getLoc(), content, reader->getResult(0).getType()));
    return reader->erase();
  }
  SmallVector<Value> operands = {reader->getOperand(0)};
  for (auto [suffix, value] : llvm::zip(std::array{"/keys", "/values"}, embedding.constants))
    operands.push_back(TF::ConstOp::create(
        builder, NameLoc::get(builder.getStringAttr(getNodeName(reader->getLoc()) + suffix)),
        value));
  bool isHandle = tf_type::isHandle(operands[0].getType());
  builder.create(reader->getLoc(),
                 builder.getStringAttr(isHandle ? "tf.LookupTableImportV2" : "tf.InitializeTable"),
                 operands);
  reader->erase();
}

struct EmbedAssets : impl::EmbedAssetsPassBase<EmbedAssets> {
  using Base::Base;

  LogicalResult plan(Operation *reader, const ValueSources &sources,
                     SmallVectorImpl<Embedding> &embeddings) {
    auto asset = dyn_cast_or_null<AssetOp>(sources.findBound(reader->getOperands().back()));
    Value table = fillsTable(reader) ? sources.find(reader->getOperand(0)) : nullptr;
    auto getDtype = [&](StringRef name) {
      return table && table.getDefiningOp() ? table.getDefiningOp()->getAttrOfType<TypeAttr>(name)
                                            : nullptr;
    };
    if (!asset || (fillsTable(reader) && !(getDtype("key_dtype") && getDtype("value_dtype"))))
      return success();

    std::filesystem::path folder = savedModelDir.getValue();
    std::string path = folder / asset.getFilename().str();
    auto fail = [&](const Twine &cause) {
      return emitError(reader->getLoc(), "cannot embed ") << path << ": " << cause.str();
    };
    // A whole path does not claim to be in the model.
    if (!asset.getFilename().starts_with("/"))
      if (llvm::Error error =
              checkAssetIsInside(path, {folder / "saved_model.pb", folder / "saved_model.pbtxt"}))
        return emitError(reader->getLoc(), toString(std::move(error)));
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      return fail(file.getError().message());
    StringRef text = (*file)->getBuffer();
    if (!table) {
      auto type = RankedTensorType::get({}, tf_type::StringType::get(&getContext()));
      embeddings.push_back({reader, {DenseElementsAttr::get(type, ArrayRef(text))}});
      return success();
    }
    auto columns = parseVocabulary(text, reader, getDtype("key_dtype").getValue(),
                                   getDtype("value_dtype").getValue());
    if (!columns)
      return fail(toString(columns.takeError()));
    embeddings.push_back({reader, llvm::to_vector<2>(*columns)});
    return success();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (module.getOps<AssetOp>().empty())
      return markAllAnalysesPreserved();
    ValueSources sources(module);
    SmallVector<Embedding> embeddings;
    WalkResult planned = module.walk([&](Operation *op) {
      return WalkResult(fillsTable(op) || readsWholeFile(op) ? plan(op, sources, embeddings)
                                                             : success());
    });
    if (planned.wasInterrupted())
      return signalPassFailure();
    llvm::for_each(embeddings, apply);
    eraseUnusedAssets(module);
  }
};

} // namespace
} // namespace mlir::tfx
