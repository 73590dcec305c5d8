-- The demo's shop. The server runs this file as it starts, so each statement ends at a line's end.
-- Rows come from the SEQUENCE engine and from CRC32, and are the same every time.
SET NAMES utf8mb4;
SET foreign_key_checks = 0, unique_checks = 0;
CREATE DATABASE shop CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci;
USE shop;

CREATE TABLE categories (
    id SMALLINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    parent_id SMALLINT UNSIGNED,
    name VARCHAR(40) NOT NULL,
    name_zh VARCHAR(40) NOT NULL,
    CONSTRAINT categories_parent FOREIGN KEY (parent_id) REFERENCES categories (id)
);
INSERT INTO categories VALUES
    (1, NULL, 'Tea', '茶叶'), (2, NULL, 'Teaware', '茶具'),
    (3, 1, 'Green tea', '绿茶'), (4, 1, 'Oolong', '乌龙茶'), (5, 1, 'Black tea', '红茶'),
    (6, 1, 'Pu-erh', '普洱茶'), (7, 2, 'Teapots', '茶壶'), (8, 2, 'Cups', '茶杯');

CREATE TABLE products (
    id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    category_id SMALLINT UNSIGNED NOT NULL,
    sku CHAR(9) CHARACTER SET ascii NOT NULL UNIQUE,
    name VARCHAR(80) NOT NULL,
    price DECIMAL(8,2) NOT NULL,
    cost DECIMAL(8,2) INVISIBLE COMMENT 'for buyers only',
    margin DECIMAL(8,2) AS (price - cost) VIRTUAL INVISIBLE,
    details JSON,
    CONSTRAINT products_category FOREIGN KEY (category_id) REFERENCES categories (id)
);
INSERT INTO products (id, category_id, sku, name, price, cost, details)
SELECT seq, 3 + seq % 6, CONCAT('TEA-', LPAD(seq, 5, '0')),
    CONCAT(ELT(1 + seq % 6, '西湖龙井 Longjing', '铁观音 Tieguanyin', '祁门红茶 Keemun',
        '云南普洱 Pu-erh', '宜兴紫砂壶 Yixing teapot', '青花瓷杯 Porcelain cup'), ' No. ', seq),
    12 + seq * 37 % 400 + 0.90, (12 + seq * 37 % 400) * 0.6,
    JSON_OBJECT('grams', 50 * (1 + seq % 10), 'year', 2018 + seq % 7)
FROM seq_1_to_600;

CREATE TABLE customers (
    id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    family_name VARCHAR(40) NOT NULL,
    given_name VARCHAR(40) NOT NULL,
    full_name VARCHAR(81) AS (CONCAT(family_name, ' ', given_name)) VIRTUAL,
    email VARCHAR(120) NOT NULL UNIQUE,
    email_domain VARCHAR(120) AS (SUBSTRING_INDEX(email, '@', -1)) STORED,
    phone VARCHAR(20),
    city VARCHAR(40) NOT NULL,
    risk_score TINYINT UNSIGNED NOT NULL DEFAULT 0 INVISIBLE,
    joined_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO customers (id, family_name, given_name, email, phone, city, risk_score, joined_at)
SELECT seq,
    IF(seq % 3, ELT(1 + seq % 7, '王', '李', '张', '刘', '陈', '杨', '欧阳'),
        ELT(1 + seq % 5, 'Müller', 'O''Brien', 'García', 'Okafor', 'Dubois')),
    IF(seq % 3, ELT(1 + seq % 8, '伟', '芳', '秀英', '敏', '静', '子涵', '浩然', '欣怡'),
        ELT(1 + seq % 4, 'Zoë', 'Sam', 'Inés', 'Chidi')),
    CONCAT('customer', seq, ELT(1 + seq % 3, '@example.com', '@example.net', '@example.org')),
    IF(seq % 9, CONCAT('555-', LPAD(CRC32(seq) % 10000000, 7, '0')), NULL),
    IF(seq % 3, ELT(1 + seq % 5, '北京', '上海', '杭州', '成都', '深圳'),
        ELT(1 + seq % 4, 'Köln', 'Dublin', 'Málaga', 'Lagos')),
    CRC32(seq) % 100, FROM_UNIXTIME(1640995200 + seq * 1500)
FROM seq_1_to_20000;

CREATE TABLE orders (
    id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    customer_id INT UNSIGNED NOT NULL,
    status ENUM('new', 'paid', 'shipped', 'returned') NOT NULL DEFAULT 'new',
    placed_at DATETIME(3) NOT NULL,
    placed_on DATE AS (DATE(placed_at)) VIRTUAL,
    note VARCHAR(255),
    KEY orders_placed (placed_at),
    CONSTRAINT orders_customer FOREIGN KEY (customer_id) REFERENCES customers (id)
);
INSERT INTO orders (id, customer_id, status, placed_at, note)
SELECT seq, 1 + CRC32(seq) % 20000, IF(seq % 50, IF(seq > 149000, 'paid', 'shipped'), 'returned'),
    '2023-01-01' + INTERVAL seq * 420123000 MICROSECOND,
    ELT(1 + seq % 12, '请放在门口，谢谢', 'A birthday present 🎁', '周末送货')
FROM seq_1_to_150000;

CREATE TABLE order_items (
    order_id BIGINT UNSIGNED NOT NULL,
    line TINYINT UNSIGNED NOT NULL,
    product_id INT UNSIGNED NOT NULL,
    quantity SMALLINT UNSIGNED NOT NULL CHECK (quantity > 0),
    unit_price DECIMAL(8,2) NOT NULL,
    amount DECIMAL(12,2) AS (quantity * unit_price) STORED,
    PRIMARY KEY (order_id, line),
    CONSTRAINT items_order FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE,
    CONSTRAINT items_product FOREIGN KEY (product_id) REFERENCES products (id)
);
INSERT INTO order_items (order_id, line, product_id, quantity, unit_price)
SELECT 1 + seq DIV 3, 1 + seq % 3, 1 + CRC32(seq) % 600, 1 + seq % 4,
    12 + (1 + CRC32(seq) % 600) * 37 % 400 + 0.90
FROM seq_0_to_449999;

CREATE TABLE `商品评价` (
    id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    product_id INT UNSIGNED NOT NULL,
    `评分` TINYINT UNSIGNED NOT NULL,
    `内容` TEXT NOT NULL,
    CONSTRAINT reviews_product FOREIGN KEY (product_id) REFERENCES products (id)
) COMMENT 'product reviews';
INSERT INTO `商品评价`
SELECT seq, 1 + CRC32(seq) % 600, 5 - seq % 3,
    ELT(1 + seq % 3, '香气很足，回甘明显 👍', '包装不错，下次还会买。', 'Fine, but it came late.')
FROM seq_1_to_8000;

CREATE TABLE price_changes (
    product_id INT UNSIGNED NOT NULL,
    old_price DECIMAL(8,2) NOT NULL,
    new_price DECIMAL(8,2) NOT NULL,
    changed_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    id INT UNSIGNED NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY
);
INSERT INTO price_changes
SELECT id, price + 5, price, FROM_UNIXTIME(1704067200 + id * 3600) FROM products WHERE id % 5 = 0;

CREATE DEFINER = root@localhost TRIGGER note_price_change AFTER UPDATE ON products FOR EACH ROW
INSERT INTO price_changes (product_id, old_price, new_price)
SELECT OLD.id, OLD.price, NEW.price FROM DUAL WHERE OLD.price <> NEW.price;

CREATE DEFINER = root@localhost VIEW daily_sales AS
SELECT o.placed_on, COUNT(DISTINCT o.id) AS orders, SUM(i.amount) AS revenue
FROM orders o JOIN order_items i ON i.order_id = o.id GROUP BY o.placed_on;

ANALYZE TABLE categories, products, customers, orders, order_items, `商品评价`, price_changes;
