# SPDX-License-Identifier: Apache-2.0
"""For `make engine`: the other backends' tests of the arithmetic, on the RTL."""

from host.backends.test_curve import (  # noqa: F401
    test_multiples_agree_with_openssl_or_the_model,
    test_wycheproof_ecdh,
)
from host.backends.test_pairing import (  # noqa: F401
    test_hashing_agrees_with_arkworks,
    test_joint_multiplication,
    test_multiplication,
    test_pairing_values_equal_those_of_arkworks,
    test_products_of_any_length,
    test_public_encodings_of_the_first_thousand_multiples,
    test_tables_built_at_load_and_at_build_time,
)
from host.backends.test_symmetric import test_aes_agrees_with_openssl  # noqa: F401
from host.guards.test_vectors import test_the_library_gives_them  # noqa: F401
