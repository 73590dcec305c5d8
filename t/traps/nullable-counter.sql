-- Servers print this column as they print one that is NOT NULL.
-- probe: SELECT is_nullable FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name = 'maybe_counted'
CREATE TABLE nullable_counter (k INT PRIMARY KEY, maybe_counted INT AUTO_INCREMENT NULL, KEY counted (maybe_counted));
INSERT INTO nullable_counter VALUES (1, 1), (2, 2);
