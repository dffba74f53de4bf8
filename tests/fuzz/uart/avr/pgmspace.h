/* SPDX-License-Identifier: Apache-2.0 */

/* A host has one address space. */

#ifndef AVR_PGMSPACE_H_
#define AVR_PGMSPACE_H_

#include <string.h>

#define PSTR(text)                (text)
#define pgm_read_byte(byte)       (*(byte))
#define strchr_P                  strchr
/* avr-libc's stops at the first difference, and the words have no zero byte. */
#define memcmp_P(ram, flash, len) strncmp(ram, flash, len)

#endif /* AVR_PGMSPACE_H_ */
