/* SPDX-License-Identifier: Apache-2.0 */

/* The engine behind Zephyr's crypto API: AES-128 in CBC and GCM, and SHA-256. */

#include <string.h>

#include <zephyr/crypto/crypto.h>
#include <zephyr/kernel.h>

#include <ioe/keys.h>

#include "backends/engine/symmetric.h"
#include "wire/try.h"

#define CAPABILITIES (CAP_RAW_KEY | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS | CAP_NO_IV_PREFIX)

union session {
	struct {
		struct ioe_aead_key aead;
		bool encrypts;
	};
	struct ioe_sha256 hash;
};

K_MEM_SLAB_DEFINE_STATIC(sessions, sizeof(union session), CONFIG_IOE_ENGINE_SESSIONS,
			 __alignof__(union session));

/* As Zephyr's other drivers report them. */
static int translated(int err)
{
	return err == 0 ? 0 : err == IOE_ERR_FORGED ? -EFAULT : -EIO;
}

static int open_session(void **state, uint16_t flags)
{
	if ((flags & ~CAPABILITIES) != 0) {
		return -ENOTSUP;
	}
	return k_mem_slab_alloc(&sessions, state, K_NO_WAIT) == 0 ? 0 : -ENOSPC;
}

static int close_session(void **state)
{
	if (*state == NULL) {
		return -EINVAL;
	}
	ioe_wipe(*state, sizeof(union session));
	k_mem_slab_free(&sessions, *state);
	*state = NULL;
	return 0;
}

/* Unless the session says otherwise, the vector comes before the ciphertext. */
static int run_cbc(struct cipher_ctx *context, struct cipher_pkt *packet, uint8_t *vector)
{
	const union session *session = context->drv_sessn_state;
	const int prefix = (context->flags & CAP_NO_IV_PREFIX) != 0 ? 0 : IOE_CBC_BLOCK_SIZE;
	const int skipped = session->encrypts ? 0 : prefix, added = prefix - skipped;

	if (packet->in_len < skipped || packet->in_len % IOE_CBC_BLOCK_SIZE != 0 ||
	    packet->out_buf_max < added || packet->out_buf_max - added < packet->in_len - skipped) {
		return -EINVAL;
	}

	const int len = packet->in_len - skipped;
	const int err = ioe_engine_cbc(session->aead.key, vector, session->encrypts,
				       packet->out_buf + added, packet->in_buf + skipped,
				       len / IOE_CBC_BLOCK_SIZE);

	memmove(packet->out_buf, vector, added);
	packet->out_len = err == 0 ? added + len : 0;
	return translated(err);
}

static int run_gcm(struct cipher_ctx *context, struct cipher_aead_pkt *whole, uint8_t *nonce)
{
	union session *session = context->drv_sessn_state;
	struct cipher_pkt *packet = whole->pkt;

	if (packet->in_len < 0 || packet->out_buf_max < packet->in_len) {
		return -EINVAL;
	}
	memcpy(session->aead.nonce, nonce, IOE_AEAD_NONCE_SIZE);

	const int err =
		session->encrypts
			? ioe_engine_seal(&session->aead, packet->out_buf, whole->tag, whole->ad,
					  whole->ad_len, packet->in_buf, packet->in_len)
			: ioe_engine_open(&session->aead, packet->out_buf, whole->tag, whole->ad,
					  whole->ad_len, packet->in_buf, packet->in_len);

	packet->out_len = err == 0 ? packet->in_len : 0;
	return translated(err);
}

static int begin_cipher(const struct device *unused, struct cipher_ctx *context,
			enum cipher_algo algorithm, enum cipher_mode mode, enum cipher_op op)
{
	const struct gcm_params *sizes = &context->mode_params.gcm_info;
	const bool is_gcm = mode == CRYPTO_CIPHER_MODE_GCM && sizes->tag_len == IOE_AEAD_TAG_SIZE &&
			    sizes->nonce_len == IOE_AEAD_NONCE_SIZE;

	if (algorithm != CRYPTO_CIPHER_ALGO_AES || context->keylen != IOE_AES_KEY_SIZE ||
	    (!is_gcm && mode != CRYPTO_CIPHER_MODE_CBC)) {
		return -ENOTSUP;
	}
	IOE_TRY(open_session(&context->drv_sessn_state, context->flags));

	union session *session = context->drv_sessn_state;

	memcpy(session->aead.key, context->key.bit_stream, IOE_AES_KEY_SIZE);
	session->encrypts = op == CRYPTO_CIPHER_OP_ENCRYPT;
	if (is_gcm) {
		context->ops.gcm_crypt_hndlr = run_gcm;
	} else {
		context->ops.cbc_crypt_hndlr = run_cbc;
	}
	return 0;
}

static int free_cipher(const struct device *unused, struct cipher_ctx *context)
{
	return close_session(&context->drv_sessn_state);
}

static int run_hash(struct hash_ctx *context, struct hash_pkt *packet, bool finishes)
{
	union session *session = context->drv_sessn_state;

	if (!context->started) {
		ioe_sha256_start(&session->hash);
	}
	context->started = !finishes;
	ioe_sha256_update(&session->hash, packet->in_buf, packet->in_len);
	return finishes ? translated(ioe_sha256_finish(&session->hash, packet->out_buf)) : 0;
}

static int begin_hash(const struct device *unused, struct hash_ctx *context,
		      enum hash_algo algorithm)
{
	context->started = false;
	context->hash_hndlr = run_hash;
	return algorithm == CRYPTO_HASH_ALGO_SHA256
		       ? open_session(&context->drv_sessn_state, context->flags)
		       : -ENOTSUP;
}

static int free_hash(const struct device *unused, struct hash_ctx *context)
{
	return close_session(&context->drv_sessn_state);
}

static int capabilities(const struct device *unused)
{
	return CAPABILITIES;
}

DEVICE_API(crypto, ioe_engine_crypto_api) = {
	.query_hw_caps = capabilities,
	.cipher_begin_session = begin_cipher,
	.cipher_free_session = free_cipher,
	.hash_begin_session = begin_hash,
	.hash_free_session = free_hash,
};
