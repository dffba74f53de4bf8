sample:
  name: ioe-crypto over CoAP
  description: A sensor that is enrolled through MCUmgr, and then lives with `ioe gateway --coap`
common:
  tags: ioe
  platform_allow: native_sim
  harness: pytest
  harness_config:
    pytest_root: [../../tests/zephyr/coap]
  timeout: 600
  extra_configs:
    - CONFIG_SAMPLE_PERIOD_MS=200
    - CONFIG_SAMPLE_RENEWAL_MS=4000
    # After a restart the time can stand still this long, and a request must postdate the last.
    - CONFIG_IOE_SERVICE_TIME_STEP=10
tests:
  ioe.coap:
    extra_configs:
      - CONFIG_SAMPLE_GATEWAY="127.0.0.1:56831"
  # Follows the pages of the manual that need Zephyr or a device, and so builds its own images.
  ioe.manual:
    timeout: 1800
    harness_config:
      pytest_root: [../../tests/zephyr/manual]
  ioe.coap.ipv6:
    extra_configs:
      - CONFIG_SAMPLE_GATEWAY="[::1]:56832"
      - CONFIG_IOE_COAP_BLOCK_SIZE=32
  ioe.coap.post_quantum:
    extra_args: EXTRA_CONF_FILE=post_quantum.conf
    extra_configs:
      - CONFIG_SAMPLE_GATEWAY="127.0.0.1:56835"
