(define (domain hanoi)
  (:requirements :strips)
  (:constants n1 a n2 c b)
  (:predicates (on ?index ?value) (on-1-not-b) (on-1-not-c) (on-1-not-a))

  (:action move-1-a  ; move(1, A)
    :parameters ()
    :precondition (and (on-1-not-a))
    :effect (and (on n1 a) (on-1-not-b) (on-1-not-c) (not (on n1 b)) (not (on n1 c)) (not (on-1-not-a))))

  (:action move-1-b  ; move(1, B)
    :parameters ()
    :precondition (and (on-1-not-b))
    :effect (and (on n1 b) (on-1-not-a) (on-1-not-c) (not (on n1 a)) (not (on n1 c)) (not (on-1-not-b))))

  (:action move-1-c  ; move(1, C)
    :parameters ()
    :precondition (and (on-1-not-c))
    :effect (and (on n1 c) (on-1-not-a) (on-1-not-b) (not (on n1 a)) (not (on n1 b)) (not (on-1-not-c))))

  (:action move-2-a  ; move(2, A)
    :parameters ()
    :precondition (and (on n1 b) (on n2 c))
    :effect (and (on n2 a) (not (on n2 c))))

  (:action move-2-a-2  ; move(2, A)
    :parameters ()
    :precondition (and (on n1 c) (on n2 b))
    :effect (and (on n2 a) (not (on n2 b))))

  (:action move-2-b  ; move(2, B)
    :parameters ()
    :precondition (and (on n1 a) (on n2 c))
    :effect (and (on n2 b) (not (on n2 c))))

  (:action move-2-b-2  ; move(2, B)
    :parameters ()
    :precondition (and (on n1 c) (on n2 a))
    :effect (and (on n2 b) (not (on n2 a))))

  (:action move-2-c  ; move(2, C)
    :parameters ()
    :precondition (and (on n1 a) (on n2 b))
    :effect (and (on n2 c) (not (on n2 b))))

  (:action move-2-c-2  ; move(2, C)
    :parameters ()
    :precondition (and (on n1 b) (on n2 a))
    :effect (and (on n2 c) (not (on n2 a)))))
