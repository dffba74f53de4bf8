# SPDX-License-Identifier: Apache-2.0

target_sources(ioe PRIVATE hash.c random.c)

if(CONFIG_IOE_CLS)
  target_sources(ioe PRIVATE cls/authority.c cls/enrol.c cls/scheme.c cls/sign.c cls/verify.c)
endif()
if(CONFIG_IOE_GSC)
  target_sources(ioe PRIVATE gsc/member.c gsc/scheme.c)
endif()
if(CONFIG_IOE_GSC_VERIFY)
  target_sources(ioe PRIVATE gsc/group.c gsc/manager.c gsc/receiver.c)
endif()
if(CONFIG_IOE_BLS)
  target_sources(ioe PRIVATE bls/sign.c bls/verify.c)
endif()
