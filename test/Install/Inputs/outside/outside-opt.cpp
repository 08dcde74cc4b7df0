#include "Extensions.h"
#include "tfx/Tools/OptMain.h"

int main(int argc, char **argv) {
  registerExtensions();
  mlir::DialectRegistry registry;
  return mlir::tfx::optMain(argc, argv, registry);
}
