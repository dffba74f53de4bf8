tests:
  ioe.service.store:
    tags: ioe
    platform_allow: native_sim
    harness: pytest
    timeout: 1800
