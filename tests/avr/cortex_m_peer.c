/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Verifies an Uno's signatures and makes its own. The provisioning page holds jobs, each of five
 * fields behind a length byte: an authority, a key, and a public key, signature and message.
 */

#include <ioe/cls.h>

#include "board.h"

enum {
	AUTHORITY,
	KEY,
	PUBLIC_KEY,
	SIGNATURE,
	MESSAGE,
	FIELDS
};

#define FIELD(index) fields[index] + 1, fields[index][0]

static void run_job(const uint8_t *const fields[FIELDS])
{
	struct ioe_cls_verifier verifier;
	struct ioe_cls_signer signer;
	struct ioe_identity sender = {0};
	uint8_t signature[IOE_CLS_SIGNATURE_MAX_SIZE];
	size_t len = sizeof(signature);

	board_require(ioe_cls_verifier_load(&verifier, NULL, NULL, 0, FIELD(AUTHORITY)) == 0 &&
			      ioe_cls_signer_load(&signer, FIELD(KEY)) == 0 &&
			      ioe_cls_sign(&signer, &board_rng, signature, &len, NULL, 0,
					   FIELD(MESSAGE)) == 0,
		      "signing");

	const int result = ioe_cls_verify(&verifier, &sender, FIELD(PUBLIC_KEY), FIELD(SIGNATURE),
					  NULL, 0, FIELD(MESSAGE));

	board_print_hex(signature, len);
	board_print(result == 0 ? " from " : result == IOE_ERR_FORGED ? " forged" : " failed");
	board_print_hex(sender.name, sender.name_len);
	board_print("\n");
}

int main(void)
{
	for (const uint8_t *next = board_provisioning_page; *next != 0xff;) {
		const uint8_t *fields[FIELDS];

		for (size_t i = 0; i < FIELDS; i++, next += 1 + *next) {
			fields[i] = next;
		}
		run_job(fields);
	}
	return 0;
}
