; A buffer of 8 slots. A producer adds 3 items at a time, and a consumer takes 2.
; Unsafe: the producer only checks that one slot is free.
(set-logic HORN)
(declare-fun buffer (Int) Bool)

(assert (buffer 0))
(assert (forall ((n Int)) (=> (and (buffer n) (< n 8)) (buffer (+ n 3)))))
(assert (forall ((n Int)) (=> (and (buffer n) (>= n 2)) (buffer (- n 2)))))
(assert (forall ((n Int)) (=> (and (buffer n) (> n 8)) false)))
(check-sat)
