hone_library(analysis GLOB *.cc arg/*.cc bits/detail/*.cc domains/*.cc refinement/*.cc detail/*.cc
  engines/*.cc engines/detail/*.cc invariants/*.cc invariants/detail/*.cc liveness/*.cc mdd/*.cc mdd/detail/*.cc
  zones/*.cc zones/detail/*.cc PUBLIC hone::solver)
