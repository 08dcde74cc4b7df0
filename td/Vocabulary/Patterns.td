// The kinds of patterns, and what a file says about its own.

#ifndef TFX_VOCABULARY_PATTERNS_TD
#define TFX_VOCABULARY_PATTERNS_TD

include "Vocabulary/Tolerances.td"

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

// Matches every use of `op`.
class AnyUseOf<Op op> {
  dag source = !setdagopname(
      !dag(op, ?, !foreach(i, !range(!size(op.arguments)), !getdagname(op.arguments, i))),
      "matched");
}

class ResultAt<int position> : NativeCodeCall<OnMatch # "result($_loc, " # position # ", $0)">,
    Word<"Result", ["tensor|list"], "same">;

/// `(Result x)`: as one of the last steps, gives an earlier value as a result.
def Result : ResultAt<0>;

/// `Decompose<Op, [steps], [conditions]>`: a pattern for `Op`. Its operands and attributes have
/// their ODS names, as in `$grad`. The steps run in order, and the last ones give the results, one
/// each. `(Add:$name ...)` names a value for later steps. `$matched` is the op's old result, or
/// `$matched__0` the first of several; only its type may be used.
class Decompose<Op op, list<dag> steps, list<dag> conditions = []> : Pattern<
    AnyUseOf<op>.source,
    // DRR gives an op that makes a result that result's type. This does the same for a word.
    !foreach(i, !range(steps), !cond(
        !lt(!add(i, !size(op.results)), !size(steps)): steps[i],
        !not(!isa<NativeCodeCall>(!getdagop(steps[i]))): steps[i],
        !isa<ResultAt>(!getdagop(steps[i])):
            !setdagop(steps[i], ResultAt<!sub(!add(i, !size(op.results)), !size(steps))>),
        true: (ResultAt<!sub(!add(i, !size(op.results)), !size(steps))> steps[i]))),
    !filter(c, conditions, !not(!isa<Statement>(!getdagop(c)))) # [(DtypesAgree)]> {
  list<dag> statements = !filter(c, conditions, !isa<Statement>(!getdagop(c)));
}

/// `def Name : Pat<(Root (Inner:$inner $x), $y), result, [conditions]>`: a rewrite of several ops, in
/// plain DRR. Each op of the match lists all its operands and attributes, in the order of its ODS, with
/// `$_` for those that do not matter. An inner op stands for its first result. A name that comes twice
/// is one value, as in `(Mul (Tanh:$t $x), $t)`, and `(either a, b)` is two operands in any order.
/// Larger matches go first, and an op that no `Pat` takes gets no warning.

/// `def Mine : Decompose<...>, Overrides<["ApplyAdam"]>`: tries the pattern before those of these
/// names or ops. Without it, built-in patterns are tried first, and others in the order of their
/// names.
class Overrides<list<string> names> {
  list<string> overrides = names;
}

/// `def : OptIn<"name">;`: the patterns of this file are off unless `with=name` turns them on.
class OptIn<string name> {
  string family = name;
}

// Marks a file whose patterns come with tfx-opt.
class BuiltIn;

/// `(Just $x)`: `$x` itself, since a bare name cannot be a template argument.
def Just : NativeCodeCall<"$0">, Word<"Just", ["any"], "same">;

#endif // TFX_VOCABULARY_PATTERNS_TD
