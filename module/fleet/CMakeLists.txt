# SPDX-License-Identifier: Apache-2.0

# An operation that the options leave out is never linked.
target_sources(ioe PRIVATE
  keys/bulletin.c keys/bulletin_keys.c keys/bulletin_store.c keys/clock.c keys/entropy.c
  keys/key_types.c keys/keys.c keys/statements.c keys/store.c
  operations/annex.c operations/announcing.c operations/calls.c operations/channel_table.c
  operations/channels.c operations/commands.c operations/compact.c operations/lasting_session.c
  operations/enrolment.c operations/gateways.c operations/login_renewal.c
  operations/logins.c operations/messages.c operations/operations.c operations/periods.c
  operations/post_quantum_renewal.c
  operations/renewal.c operations/replay_caches.c operations/sensor.c operations/status.c
  node/catch_up.c node/failover.c node/lasting.c node/logins.c node/news.c node/node.c
  node/proof.c node/receive.c node/report_pool.c node/send.c node/sessions.c node/strangers.c
  shell/commands.c)
if(CONFIG_IOE_LEDGER)
  target_sources(ioe PRIVATE gateway/devices.c gateway/epochs.c gateway/readings.c gateway/sessions.c
    gateway/clients.c gateway/verdicts.c)
endif()
