# SPDX-License-Identifier: Apache-2.0

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm")
  add_subdirectory(${PROJECT_SOURCE_DIR}/boards/baremetal board)
  add_executable(cortex_m_peer cortex_m_peer.c)
  target_link_libraries(cortex_m_peer PRIVATE board)
endif()
if(NOT CONFIG_IOE_AVR)
  return()
endif()

# A probe is an idle program that keeps some functions, for the simulator to call.
function(add_probe name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
  list(TRANSFORM ARGN PREPEND LINKER:--undefined=)
  target_link_options(${name} PRIVATE ${ARGN})
endfunction()

set(signatures probe_rng probe_sizes ioe_cls_request ioe_cls_accept ioe_cls_signer_load
    ioe_cls_public_key ioe_cls_sign ioe_cls_verifier_load ioe_cls_verify)
add_probe(nothing probe.c ioe probe_rng probe_sizes)
add_probe(signatures probe.c ioe ${signatures})
add_probe(authority probe.c ioe probe_rng probe_sizes ioe_cls_setup ioe_cls_issue
          ioe_cls_signer_load ioe_cls_sign_start ioe_cls_stream_update ioe_cls_sign_finish
          ioe_cls_verifier_load ioe_cls_verify_start ioe_cls_verify_finish ioe_policy_init
          ioe_policy_set_time ioe_policy_revoke)
if(CONFIG_IOE_CLS_HANDSHAKE)
  add_probe(channels probe.c ioe ${signatures} ioe_cls_connect ioe_cls_listen ioe_handshake_receive
            ioe_handshake_output ioe_handshake_finish ioe_session_seal ioe_session_open)
endif()

add_probe(kernels kernels.c ioe probe_curve probe_mul_base probe_mul probe_sum probe_sha256
          probe_sha3 probe_leak ioe_field_add ioe_field_sub ioe_field_mul ioe_field_square ioe_field_halve
          ioe_mp_add ioe_mp_sub ioe_mp_add_if ioe_mp_copy_if ioe_mp_halve ioe_mp_is_zero
          ioe_mp_is_less ioe_mp_from_bytes ioe_mp_to_bytes ioe_mp_add_multiple ioe_bytes_equal
          ioe_scalar_add ioe_scalar_mul ioe_scalar_negate ioe_scalar_from_wide ioe_point_decode
          ioe_aes_sbox ioe_gcm_seal ioe_gcm_open ioe_hkdf ioe_avr_seed_install ioe_avr_random_start
          ioe_avr_random_fill)
ioe_use_internals(kernels)

if(IOE_BUILD_PEERS)
  include(micro_ecc.cmake)
endif()
