#include "conformance/reference.h"

#define REFER_UNARY(f) f(value, arguments[0], MPFR_RNDZ)
#define REFER_SINCOS_SIN REFER_UNARY
#define REFER_SINCOS_COS REFER_UNARY

bool reference_value(OperationId operation, mpfr_t value, mpfr_t arguments[MAX_ARITY]) {
    switch (operation) {
#define REFERENCE_CASE(id, stem, result, shape, screen, reference) \
    case OPERATION_##id: return REFER_##shape(reference) != 0;
        OPERATION_TABLE(REFERENCE_CASE) // NOLINT(bugprone-branch-clone)
    default: mpfr_set_nan(value); return false;
    }
}
