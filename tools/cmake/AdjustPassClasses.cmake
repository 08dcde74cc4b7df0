# Script: copies the generated pass classes from INPUT to OUTPUT, with two changes.
file(READ ${INPUT} text)

# MLIR's own statistics count nothing unless MLIR was built with assertions.
string(REPLACE "::mlir::Pass::Statistic " "::mlir::tfx::Statistic " text "${text}")

# MLIR's registry cannot list the passes of one project, which `--help` needs.
string(REGEX MATCHALL "getArgument\\(\\) const override { return \"[^\"]+" flags "${text}")
list(TRANSFORM flags REPLACE ".*\"" "")
list(JOIN flags " " flags)
file(WRITE ${OUTPUT} "#ifdef GEN_PASS_DECL
inline constexpr ::llvm::StringLiteral kPassFlags = \"${flags}\";
#endif
${text}")
