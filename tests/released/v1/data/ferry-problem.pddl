(define (problem crossing) (:domain ferry)
  (:objects van - car dover calais - port)
  (:init (at van dover) (moored dover))
  (:goal (at van calais)))
