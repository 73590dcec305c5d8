# One year of a busy table, copied gently into a table of its own. The source keeps its rows.
#
#   SHOP_PASSWORD=... rowboat run archive-a-year.yaml --detach --var YEAR=2024 \
#       --var SOURCE=shop-db:3306 --var TARGET=archive-db:3306
name: archive-${YEAR}
source:
  url: mysql://mover@${SOURCE}/shop
  password_env: SHOP_PASSWORD
target:
  url: mysql://mover@${TARGET}/archive
  password_env: SHOP_PASSWORD
settings:
  workers: 2
  throttle:
    bytes_per_second: 20MB
    threads_running: 40
  retry_for: 2h
tables:
  - from: bills
    to: bills_${YEAR}
    where: "created_at >= '${YEAR}-01-01' AND created_at < '${YEAR}-01-01' + INTERVAL 1 YEAR"
    after: ANALYZE TABLE @table
