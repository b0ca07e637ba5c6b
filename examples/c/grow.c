#include <hone/contracts.h>

HONE_ALIAS("Some(int k) { k >= 1 }");
HONE_ALIAS("Count(int k) { k >= 0 }");

void reserve(HONE_REFINE("Some(_)") int slots);

void grow(HONE_REFINE("Count(_)") int n) { reserve(n); }
