/* Packs and unpacks a record's payload, so that tests can damage what lies behind the checksum. */
#ifndef SPMD_TESTSUITE_SKELETON_SEALING_H
#define SPMD_TESTSUITE_SKELETON_SEALING_H

#include <glib.h>
#include <stdint.h>

GByteArray *record_sealed(const uint8_t *payload, size_t size);
/* NULL unless the bytes are one record. */
GByteArray *record_payload(const uint8_t *record, size_t size);

#endif
