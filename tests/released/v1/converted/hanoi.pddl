(define (problem hanoi-problem)
  (:domain hanoi)
  (:init (on n1 a) (on n2 a) (on-1-not-b) (on-1-not-c))
  (:goal (and (on n1 c) (on n2 c))))
