// How words appear in the formulas of docs/generated.

#ifndef TFX_VOCABULARY_DOCS_TD
#define TFX_VOCABULARY_DOCS_TD

// How the generated docs print a word that has template arguments; `{}` is an operand.
class Shown<string text> {
  string shown = text;
}

// The docs print such a word as its value, also where a step gives it a name.
class Literal<string text> : Shown<text>;

#endif // TFX_VOCABULARY_DOCS_TD
