tests:
  # The longest message up and down, while one datagram in twenty is lost.
  ioe.coap.blocks:
    tags: ioe
    platform_allow: native_sim
    harness: pytest
    harness_config:
      pytest_root: [test_blocks.py]
    timeout: 300
