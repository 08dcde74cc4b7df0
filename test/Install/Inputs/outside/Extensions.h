#ifndef OUTSIDE_EXTENSIONS_H
#define OUTSIDE_EXTENSIONS_H

/// Adds a decomposition, a graph pass, and a pipeline that takes the graph pass as an object.
void registerExtensions();

#endif // OUTSIDE_EXTENSIONS_H
