/* Refinement contracts for C, which `hone contracts` checks. Under any other compiler they do nothing. */

#ifndef HONE_CONTRACTS_H
#define HONE_CONTRACTS_H

#ifdef __HONE_CONTRACTS__

/* Before the type of a parameter, a function, a variable, a field or a typedef. `_` is the value. */
#define HONE_REFINE(predicate) __attribute__((annotate("hone.refine", predicate)))
/* Names a predicate: HONE_ALIAS("Nat(int x) { x >= 0 }"); */
#define HONE_ALIAS(definition) __attribute__((annotate("hone.alias", definition))) typedef int hone_alias

#else

#define HONE_REFINE(predicate)
#define HONE_ALIAS(definition) struct hone_alias

#endif

#endif
