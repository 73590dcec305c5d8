# Brings a staging database up to date, as often as you like. Hosts, accounts and passwords are in
# the groups [production] and [staging] of ~/.my.cnf.
#
#   rowboat run refresh-staging.yaml
source:
  url: mysql:///shop
  option_group: production
target:
  url: mysql:///staging
  option_group: staging
settings:
  error_limit: {rows: 100, percent: 1}
tables:
  - from: customers
    write: upsert # the testers' own customers stay
  - from: bills
    existing_rows: truncate
