-- If the triggers are there while the rows are loaded, amounts grow again and the audit doubles.
-- probe: SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY 1
CREATE TABLE account (id INT PRIMARY KEY, amount INT NOT NULL);
CREATE TABLE audit (id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, account_id INT NOT NULL);
CREATE TRIGGER add_fee BEFORE INSERT ON account FOR EACH ROW SET NEW.amount = NEW.amount + 5;
CREATE TRIGGER record_it AFTER INSERT ON account FOR EACH ROW INSERT INTO audit (account_id) VALUES (NEW.id);
INSERT INTO account VALUES (1, 100), (2, 200), (3, 300);
