// While a file of patterns is compiled, the declarations of its ops outside ODS take this file's place.
