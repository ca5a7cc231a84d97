name = correctly-rounded
summary = every result is the exact value, rounded once
source = IEEE 754-2019, clauses 4.3 and 9.2
version = 2019
exceptions = ieee

*: correctly rounded
