/* What Weft's archives keep beyond OTF2's own fields. docs/formats.md says where each appears. An
 * attribute keeps its name and meaning for ever; the list only grows. */
#pragma once

#include <otf2/otf2.h>

#define WEFT_PROPERTY_FORMAT "WEFT::FORMAT"
#define WEFT_ARCHIVE_FORMAT "1"

/* For a posted source or tag. */
#define WEFT_ATTRIBUTE_ANY (-1)

/* X(id, name, type, description) */
#define WEFT_ATTRIBUTES(X)                                                                         \
    X(SOURCE, "weft::source", INT32, "The source that a receive or probe named; -1 for any")       \
    X(TAG, "weft::tag", INT32, "The tag that a receive or probe named; -1 for any")                \
    X(COMMUNICATOR, "weft::communicator", COMM, "The communicator that was named")                 \
    X(CAPACITY, "weft::capacity", UINT64, "The bytes that a receive had room for")                 \
    X(TYPE_SIZE, "weft::type_size", UINT64, "The bytes of one element, unless that is 1")          \
    X(OPERATION, "weft::operation", UINT8, "The operation of a collective that did not complete")  \
    X(ROOT, "weft::root", UINT32, "The root of a collective that did not complete")                \
    X(AWAITED, "weft::awaited", UINT32, "How many consecutive requests were awaited in vain")      \
    X(ERROR, "weft::error", INT32, "The MPI error class that the call returned")

typedef enum {
#define WEFT_DECLARE_ATTRIBUTE(id, name, type, description) WEFT_ATTRIBUTE_##id,
    WEFT_ATTRIBUTES(WEFT_DECLARE_ATTRIBUTE)
#undef WEFT_DECLARE_ATTRIBUTE
    WEFT_N_ATTRIBUTES,
} WeftAttribute;
