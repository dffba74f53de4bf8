/* SPDX-License-Identifier: Apache-2.0 */

/* CBMC knows these. The linter does not. */

#include <stdbool.h>
#include <stddef.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __CPROVER_assume(bool condition);
void __CPROVER_assert(bool condition, const char *text);
void *__CPROVER_allocate(size_t size, bool is_zeroed);
void __CPROVER_havoc_object(void *object);
void __CPROVER_havoc_slice(void *start, size_t len);
void __CPROVER_array_copy(void *to, const void *from);
void __CPROVER_array_replace(void *to, const void *from);
void __CPROVER_array_set(void *array, int value);
bool __CPROVER_r_ok(const void *start, size_t len);
bool __CPROVER_w_ok(const void *start, size_t len);
bool __CPROVER_DYNAMIC_OBJECT(const void *pointer);
bool __CPROVER_same_object(const void *a, const void *b);
size_t __CPROVER_POINTER_OFFSET(const void *pointer);
size_t __CPROVER_OBJECT_SIZE(const void *pointer);
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
