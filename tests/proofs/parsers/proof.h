/* SPDX-License-Identifier: Apache-2.0 */

/* What a harness says to CBMC. Its row in table.py gives it BOUND and LONGEST. */

#ifndef IOE_TESTS_PROOF_H_
#define IOE_TESTS_PROOF_H_

#include <string.h>

#include "schemes/checks.h"
#include "schemes/policy.h"

#ifdef __clang__
#include "builtins.h"
#endif

/* CBMC lets a function whose name begins so return anything. */
size_t nondet_size(void);
uint8_t nondet_byte(void);
uint32_t nondet_u32(void);
uint64_t nondet_u64(void);
int nondet_int(void);

#define ASSUME(condition)  __CPROVER_assume(condition)
#define SCRAMBLE(object)   __CPROVER_havoc_object(&(object))
/* What a model needs of the code that calls it. */
#define REQUIRE(condition) __CPROVER_assert(condition, #condition)

#define READABLE(data, len) REQUIRE((len) == 0 || __CPROVER_r_ok(data, len))
#define WRITABLE(data, len) REQUIRE((len) == 0 || __CPROVER_w_ok(data, len))

/*
 * What must hold afterwards; and what CBMC must find an input for, or the assumptions have left
 * nothing to prove. A planted fault must be caught without these, within the module's own code.
 */
#ifdef PLANTED
#define PROVE(condition) (void)sizeof(condition)
#define REACH(condition) (void)(condition)
#else
#define PROVE(condition) __CPROVER_assert(condition, #condition)
#define REACH(condition) __CPROVER_assert(!(condition), "reach " #condition)
#endif

#define PARTS(field) (field).data, (field).len

static inline bool any_bool(void)
{
	return nondet_byte() != 0;
}

static inline size_t any_up_to(size_t most)
{
	/* LONGEST is all ones. Each bit fewer makes a sum of lengths much easier to reason about.
	 */
	const size_t value = nondet_size() & LONGEST;

	ASSUME(value <= most);
	return value;
}

/* 0 or an error. */
static inline int any_result(void)
{
	const int result = nondet_int();

	ASSUME(result <= 0);
	return result;
}

/* Any bytes, in an object of just that size, so that one byte more is out of bounds. */
static inline uint8_t *any_bytes(size_t len)
{
	return __CPROVER_allocate(len, 0);
}

static inline struct ioe_field any_input_up_to(size_t most)
{
	const size_t len = any_up_to(most);

	return (struct ioe_field){any_bytes(len), len};
}

static inline struct ioe_field any_input(void)
{
	return any_input_up_to(LONGEST);
}

/* A caller's buffer of any size. */
struct output {
	uint8_t *data;
	size_t len, room;
};

#define INTO(output) (output).data, &(output).len

static inline struct output any_output(void)
{
	const size_t room = any_up_to(LONGEST);

	return (struct output){any_bytes(room), room, room};
}

/* Checks that the bytes may be written, and gives them any values. */
void scramble(void *out, size_t len);

/*
 * A write of unknown length into a struct would cost CBMC all that it knows of the pointers there.
 * So a harness may define this from the two macros below, to scramble more than was asked.
 */
bool scramble_more(void *out, size_t len);

#define IS_IN(type) (!__CPROVER_DYNAMIC_OBJECT(out) && __CPROVER_OBJECT_SIZE(out) == sizeof(type))

/* The write must then also end within that member. */
#define TO_END_OF(type, member)                                                                    \
	(IS_IN(type) && scramble_between(out, len, offsetof(type, member),                         \
					 offsetof(type, member) + sizeof(((type *)0)->member)))
#define ALL_OF(type) (IS_IN(type) && (__CPROVER_havoc_object(out), true))

bool scramble_between(void *out, size_t len, size_t start, size_t end);

static inline bool is_name(struct ioe_field name, size_t trailing)
{
	return name.len > 1 + trailing && name.len <= 1 + IOE_NAME_MAX + trailing &&
	       name.data[0] == name.len - 1 - trailing;
}

static inline bool is_identity(struct ioe_field identity)
{
	return is_name(identity, IOE_IDENTITY_MAX_SIZE - 1 - IOE_NAME_MAX);
}

static inline bool is_peer(const struct policy_peer *peer)
{
	return is_identity(ioe_kept(&peer->id)) && peer->authority_len <= sizeof(peer->authority);
}

static inline struct ioe_field any_identity(void)
{
	const struct ioe_field identity = any_input_up_to(IOE_IDENTITY_MAX_SIZE);

	ASSUME(is_identity(identity));
	return identity;
}

/* `announcements` and `proofs` show that none shorter is accepted, and `node` relies on that. */
#define ANNOUNCEMENT_AT_LEAST (IOE_HEADER_SIZE + 16)
#define PROOF_AT_LEAST        (IOE_HEADER_SIZE + sizeof(struct ioe_tree_gap))

/* Its bytes are any, and it may fail. */
extern const struct ioe_rng any_rng;

#endif /* IOE_TESTS_PROOF_H_ */
