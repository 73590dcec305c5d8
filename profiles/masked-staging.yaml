# A staging copy with no real names or addresses, to run every week. With the same MASK_KEY a value
# masks the same way in every table and every run. A column that is not listed stops the job.
#
#   export MASK_KEY=...
#   rowboat run masked-staging.yaml --verify --var SOURCE=HOST:PORT --var TARGET=HOST:PORT
source:
  url: mysql://mover@${SOURCE}/shop
  password_env: SHOP_PASSWORD
target:
  url: mysql://mover@${TARGET}/masked
  password_env: SHOP_PASSWORD
tables:
  - from: customers
    existing_rows: recreate
    unlisted_columns: refuse
    columns:
      id: {}
      name:
        transform:
          - mask: {key_env: MASK_KEY}
      email:
        transform: &email
          - mask: {key_env: MASK_KEY, unique: true}
      passport: {skip: true}
  - from: bills
    existing_rows: recreate
    unlisted_columns: refuse
    columns:
      id: {}
      customer: {}
      created_at: {}
      nature: {}
      sent_to: {transform: *email}
