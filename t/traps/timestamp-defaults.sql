-- With explicit_defaults_for_timestamp off, a bare TIMESTAMP gains a default and an ON UPDATE.
-- probe: SELECT column_name, extra LIKE '%on update%' FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'bare_stamps' AND column_name <> 'my_row_id' ORDER BY ordinal_position
CREATE TABLE bare_stamps (first TIMESTAMP NOT NULL, second TIMESTAMP NOT NULL, third TIMESTAMP NULL);
INSERT INTO bare_stamps VALUES ('2001-01-01', '2002-02-02', NULL);
