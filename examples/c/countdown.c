/* `hone check --checks termination` proves that the first loop ends, and shows that the second need not. */
extern int __VERIFIER_nondet_int(void);

int main(void) {
  int n = __VERIFIER_nondet_int();
  for (int i = 0; i < n; i++) {
  }
  unsigned left = n;
  while (left != 0) left -= 2;
  return 0;
}
