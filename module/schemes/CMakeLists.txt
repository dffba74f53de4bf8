# SPDX-License-Identifier: Apache-2.0

if(CONFIG_IOE_CLS AND NOT (CONFIG_IOE_CLS_P256 OR CONFIG_IOE_CLS_P384 OR CONFIG_IOE_CLS_P192
                           OR CONFIG_IOE_CLS_P160))
  message(FATAL_ERROR "CONFIG_IOE_CLS needs a suite, such as CONFIG_IOE_CLS_P256.")
endif()
foreach(option CONFIG_IOE_CLS_P160 CONFIG_IOE_CLS_P192)
  if(${option} AND NOT CONFIG_IOE_INSECURE_RESEARCH)
    message(FATAL_ERROR
      "${option} gives under 112 bits of security. To study it, set CONFIG_IOE_INSECURE_RESEARCH.")
  endif()
endforeach()
if(CONFIG_IOE_LPQS AND NOT CONFIG_IOE_INSECURE_RESEARCH)
  message(FATAL_ERROR
    "CONFIG_IOE_LPQS rests on SIDH, which is broken. To study it, set CONFIG_IOE_INSECURE_RESEARCH.")
endif()
if(CONFIG_IOE_LPQS AND NOT (CONFIG_IOE_LPQS_P503 OR CONFIG_IOE_LPQS_P751 OR CONFIG_IOE_LPQS_P1019
                            OR CONFIG_IOE_LPQS_P1533))
  message(FATAL_ERROR "CONFIG_IOE_LPQS needs a prime, such as CONFIG_IOE_LPQS_P503.")
endif()
if(CONFIG_IOE_PQID AND NOT ((CONFIG_IOE_PQID_MLKEM768 OR CONFIG_IOE_PQID_MLKEM512) AND
   (CONFIG_IOE_PQID_MLDSA44 OR CONFIG_IOE_PQID_MLDSA65 OR CONFIG_IOE_PQID_FALCON512
    OR CONFIG_IOE_PQID_SPHINCS128S)))
  message(FATAL_ERROR "CONFIG_IOE_PQID needs a signature and a KEM, such as "
                      "CONFIG_IOE_PQID_MLDSA44 and CONFIG_IOE_PQID_MLKEM768.")
endif()
if(CONFIG_IOE_INSECURE_RESEARCH)
  message(WARNING "CONFIG_IOE_INSECURE_RESEARCH: this build may hold weak schemes. Do not ship it.")
endif()

target_sources(ioe PRIVATE hash.c random.c)
# An AVR has a generator of its own, in avr/.
if(NOT CONFIG_IOE_AVR)
  target_sources(ioe PRIVATE hedge.c)
endif()

if(CONFIG_IOE_CLS OR CONFIG_IOE_GSC OR CONFIG_IOE_SESSION)
  target_sources(ioe PRIVATE policy.c policy_change.c)
endif()
if(CONFIG_IOE_BULLETIN)
  target_sources(ioe PRIVATE revocation_tree.c)
endif()
if(CONFIG_IOE_SESSION)
  target_sources(ioe PRIVATE session/handshake.c session/session.c)
endif()
if(CONFIG_IOE_CLS)
  target_sources(ioe PRIVATE
    cls/authority.c cls/enrol.c cls/scheme.c cls/sign.c cls/stream.c cls/suites.c cls/verify.c)
endif()
# A batch's working memory is ten times an AVR's RAM.
if(CONFIG_IOE_CLS AND NOT CONFIG_IOE_AVR)
  target_sources(ioe PRIVATE cls/batch.c cls/short.c)
endif()
if(CONFIG_IOE_CLS_HANDSHAKE)
  target_sources(ioe PRIVATE cls/handshake.c)
endif()
if(CONFIG_IOE_GSC)
  target_sources(ioe PRIVATE gsc/member.c gsc/period_member.c gsc/scheme.c gsc/send.c gsc/sending.c)
endif()
if(CONFIG_IOE_GSC_VERIFY)
  target_sources(ioe PRIVATE
    gsc/batch.c gsc/group.c gsc/manager.c gsc/period_manager.c gsc/receiver.c gsc/roster.c)
endif()
if(CONFIG_IOE_BLS)
  target_sources(ioe PRIVATE bls/sign.c bls/verify.c)
endif()
if(CONFIG_IOE_IDKA)
  target_sources(ioe PRIVATE idka/authority.c idka/node.c idka/scheme.c idka/server.c)
endif()
if(CONFIG_IOE_LOGIN)
  target_sources(ioe PRIVATE
    login/cache.c login/exchange.c login/records.c login/register.c login/scheme.c login/suites.c)
endif()
if(CONFIG_IOE_PQID)
  target_sources(ioe PRIVATE pqid/login.c pqid/sign.c pqid/signature.c)
endif()
if(CONFIG_IOE_CID)
  target_sources(ioe PRIVATE cid/login.c)
endif()
if(CONFIG_IOE_LPQS)
  target_sources(ioe PRIVATE lpqs/login.c lpqs/proof.c)
endif()
