// The words that patterns are written in. Every other .td file in this folder is compiled into the
// decomposition passes. The `///` comments of these files are the reference in docs/generated.

include "Vocabulary/Patterns.td"
include "Vocabulary/Conditions.td"
include "Vocabulary/Tolerances.td"
include "Vocabulary/Variables.td"
include "Vocabulary/Ops.td"
include "Vocabulary/Lists.td"
include "Vocabulary/Constants.td"
include "Vocabulary/Shapes.td"
include "Vocabulary/Targets.td"
include "Vocabulary/BackEnds.td"
