* The cheapest fleet that carries 31 tonnes with at most 6 drivers.
NAME trucks
ROWS
 N cost
 G tonnes
 L drivers
COLUMNS
    start 'MARKER' 'INTORG'
    van cost 1.2 tonnes 2.5
    van drivers 1
    lorry cost 3.1 tonnes 7
    lorry drivers 1
    trailer cost 5.3 tonnes 12
    trailer drivers 2
    end 'MARKER' 'INTEND'
RHS
    limits tonnes 31 drivers 6
BOUNDS
 UP fleet van 4
 UP fleet lorry 4
 UP fleet trailer 2
ENDATA
