common:
  tags: ioe
  platform_allow: native_sim
  harness: pytest
  timeout: 1800
tests:
  # A power cut at every write and erase, a rollback, a full or damaged store, and the shell.
  ioe.service.store:
    extra_args: EXTRA_CONF_FILE=two_sectors.conf
    harness_config:
      pytest_args: [-k, not test_partition]
  # Images from `ioe emit`, which each backend boots and the other refuses.
  ioe.service.nvs:
    harness_config:
      pytest_root: [pytest/test_partition.py, pytest/test_stored.py]
  ioe.service.zms:
    extra_configs:
      - CONFIG_ZMS=y
    harness_config:
      pytest_root:
        - pytest/test_partition.py
        - pytest/test_power_cuts.py::test_every_cut_leaves_the_old_record_or_the_new
      pytest_args: [-k, not test_nvs and not before]
