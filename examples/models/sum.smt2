; sum = 0; for (i = 1; i <= n; i++) sum += i;
; Safe: in the end the sum is at least n.
(set-logic HORN)
(declare-fun loop (Int Int Int) Bool)

(assert (forall ((n Int)) (loop 1 0 n)))
(assert (forall ((i Int) (sum Int) (n Int))
  (=> (and (loop i sum n) (<= i n)) (loop (+ i 1) (+ sum i) n))))
(assert (forall ((i Int) (sum Int) (n Int))
  (=> (and (loop i sum n) (> i n)) (>= sum n))))
(check-sat)
