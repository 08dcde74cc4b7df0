#include "BoundTensors.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"
#include "llvm/Support/Path.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_FREEZEASSETSPASS
#include "tfx/Passes.h.inc"

namespace {

using tf_saved_model::AssetOp;

struct FreezeAssets : impl::FreezeAssetsPassBase<FreezeAssets> {
  using Base::Base;

  void freezeIn(func::FuncOp function, const SymbolTable &symbols) {
    auto builder = OpBuilder::atBlockBegin(&function.front());
    for (auto [argument, asset] : tf_saved_model::getBoundInputs<AssetOp>(function, symbols)) {
      if (argument.use_empty())
        continue;
      SmallString<128> path;
      if (!llvm::sys::path::is_absolute(asset.getFilename()))
        path = savedModelDir;
      llvm::sys::path::append(path, asset.getFilename());
      auto value =
          DenseElementsAttr::get(cast<ShapedType>(argument.getType()), ArrayRef(path.str()));
      argument.replaceAllUsesWith(
          TF::ConstOp::create(builder, NameLoc::get(asset.getSymNameAttr()), value));
    }
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal())
        freezeIn(function, symbols);
    eraseUnusedAssets(module);
  }
};

} // namespace
} // namespace mlir::tfx
