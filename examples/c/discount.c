/* Unsafe: a large order gets two discounts, and then costs less than a small one. */
extern int __VERIFIER_nondet_int(void);
extern void reach_error(void);

static int price(int count) {
  int total = 10 * count;
  if (count >= 10) total -= 5;
  if (count >= 20) total -= 20;
  return total;
}

int main(void) {
  int count = __VERIFIER_nondet_int();
  if (count > 0 && count < 1000 && price(count + 1) < price(count)) reach_error();
  return 0;
}
