-- Names that break quoting, LIKE, splitting at dots, format strings and file names.
CREATE TABLE `a``b.c` (`key` INT PRIMARY KEY, `x``y` INT, `a.b` INT, `two words` INT, `?` INT, `%s` INT,
 `1e3` INT, `a,b` INT, `@v` BIT(3), KEY `i``, (` (`a,b`));
INSERT INTO `a``b.c` SELECT n, 2, 3, 4, 5, 6, 7, 8, 1 FROM help.numbers WHERE n < 200;
CREATE TABLE `it's/../"x"\` (`select` INT PRIMARY KEY, `*` INT);
INSERT INTO `it's/../"x"\` VALUES (1, 2);
CREATE TABLE `订单` (`编号` INT PRIMARY KEY, `größe` INT);
INSERT INTO `订单` VALUES (1, 2);
CREATE TABLE p_q (a INT PRIMARY KEY);
CREATE TABLE `p%q` (b INT PRIMARY KEY, c INT);
CREATE TABLE P_Q (d INT PRIMARY KEY, e INT, f INT);
INSERT INTO p_q VALUES (1);
INSERT INTO `p%q` VALUES (2, 3);
INSERT INTO P_Q VALUES (4, 5, 6);
CREATE TABLE `${X} @table` (id INT PRIMARY KEY);
INSERT INTO `${X} @table` VALUES (1);
CREATE TABLE longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglong (id INT PRIMARY KEY);
INSERT INTO longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglong VALUES (1);
