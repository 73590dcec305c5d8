-- The server added the key my_row_id, which has gaps, and can be set to hide it from the catalog.
-- sources: mysql
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE given_a_key (v INT, w VARCHAR(10));
INSERT INTO given_a_key VALUES (1, 'gone'), (2, 'twin'), (2, 'twin'), (3, 'gone'), (4, NULL);
DELETE FROM given_a_key WHERE w = 'gone';
