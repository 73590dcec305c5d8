-- A stored column was computed in its writer's time zone. Under UTC it comes out as another day.
-- sources: mariadb mysql
-- reported: always
SET time_zone = '+09:00';
CREATE TABLE local_days (id INT PRIMARY KEY, ts TIMESTAMP NULL, local_day DATE AS (CAST(ts AS DATE)) STORED);
INSERT INTO local_days (id, ts) VALUES (1, '2022-01-01 03:00:00'), (2, '2022-01-01 15:00:00'), (3, NULL);
