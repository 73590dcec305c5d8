# From a server that only a bastion can reach to one that must prove who it is. The two files are
# beside this one.
#
#   rowboat run through-a-bastion.yaml --var BASTION=ops@bastion.example.com \
#       --var SOURCE=db.internal:3306 --var TARGET=db.example.com:3306
source:
  url: mysql://mover@${SOURCE}/shop
  ssh: ${BASTION}
  password_file: mover.password
target:
  url: mysql://mover@${TARGET}/shop
  password_file: mover.password
  ssl_mode: verify_identity
  ssl_ca: ca.pem
