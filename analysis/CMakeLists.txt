hone_library(analysis FOLDERS . PUBLIC hone::solver)
