name = faithful
summary = every result is one of the two values next to the exact one
source = the usual definition of faithful rounding
forgive = overflow

*: faithful
