-- Two tables refer to each other and one row is an orphan, so no order of loading passes the checks.
-- probe: SELECT table_name, referenced_table_name, REPLACE(delete_rule, 'NO ACTION', 'RESTRICT') FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND unique_constraint_schema = DATABASE() ORDER BY 1
SET foreign_key_checks = 0;
CREATE TABLE team (id INT PRIMARY KEY, lead_id INT NOT NULL,
 CONSTRAINT team_lead FOREIGN KEY (lead_id) REFERENCES player (id) ON DELETE RESTRICT);
CREATE TABLE player (id INT PRIMARY KEY, team_id INT NOT NULL,
 CONSTRAINT player_team FOREIGN KEY (team_id) REFERENCES team (id) ON DELETE CASCADE);
INSERT INTO team VALUES (1, 10), (2, 20);
INSERT INTO player VALUES (10, 1), (11, 1), (20, 2), (21, 2), (99, 404);
CREATE TABLE node (id INT PRIMARY KEY, parent_id INT, weight INT NOT NULL,
 CONSTRAINT node_has_parent FOREIGN KEY (parent_id) REFERENCES node (id) ON DELETE SET NULL,
 CONSTRAINT weight_is_positive CHECK (weight > 0));
INSERT INTO node VALUES (3, NULL, 1), (2, 3, 5), (1, 2, 9);
