# A whole database as of one point in time, with its views, routines, triggers and events.
#
#   SHOP_PASSWORD=... rowboat run whole-database.yaml --verify \
#       --var SOURCE=old-db:3306 --var TARGET=new-db:3306
source:
  url: mysql://mover@${SOURCE}/shop
  password_env: SHOP_PASSWORD
target:
  url: mysql://mover@${TARGET}/shop
  password_env: SHOP_PASSWORD
settings:
  workers: 4
  snapshot: true
exclude: ["tmp_*"]
definer: current # the old server's accounts need not exist on the new one
