; Appending two lists adds their lengths.
(set-logic HORN)
(declare-datatype List ((nil) (cons (head Int) (tail List))))
(declare-fun length (List Int) Bool)
(declare-fun append (List List List) Bool)

(assert (length nil 0))
(assert (forall ((x Int) (xs List) (n Int))
  (=> (length xs n) (length (cons x xs) (+ n 1)))))

(assert (forall ((ys List)) (append nil ys ys)))
(assert (forall ((x Int) (xs List) (ys List) (zs List))
  (=> (append xs ys zs) (append (cons x xs) ys (cons x zs)))))

(assert (forall ((xs List) (ys List) (zs List) (a Int) (b Int) (c Int))
  (=> (and (append xs ys zs) (length xs a) (length ys b) (length zs c)) (= c (+ a b)))))
(check-sat)
