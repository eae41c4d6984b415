-- Keeps a wide table of order lines current from the Debezium change logs of five tables.
-- In the sample, a quantity is raised, an item is deleted, an order is cancelled, a customer moves, a shop is renamed,
-- and one product is unknown. For live use, make the sources 'kafka' and the sink 'upsert-kafka'.

CREATE TABLE items (
  item_id BIGINT, order_id BIGINT, product_id BIGINT, quantity INT, paid DECIMAL(10, 2),
  PRIMARY KEY (item_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/warehouse/items.jsonl',
  'format' = 'debezium-json'
);

CREATE TABLE orders (
  order_id BIGINT, customer_id BIGINT, shop_id BIGINT, status STRING,
  PRIMARY KEY (order_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/warehouse/orders.jsonl',
  'format' = 'debezium-json'
);

CREATE TABLE customers (
  customer_id BIGINT, name STRING, city STRING,
  PRIMARY KEY (customer_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/warehouse/customers.jsonl',
  'format' = 'debezium-json'
);

CREATE TABLE products (
  product_id BIGINT, title STRING, brand STRING,
  PRIMARY KEY (product_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/warehouse/products.jsonl',
  'format' = 'debezium-json'
);

CREATE TABLE shops (
  shop_id BIGINT, name STRING,
  PRIMARY KEY (shop_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/warehouse/shops.jsonl',
  'format' = 'debezium-json'
);

CREATE TABLE order_lines (
  item_id BIGINT, order_id BIGINT, status STRING, customer STRING, city STRING, shop STRING,
  product STRING, brand STRING, quantity INT, paid DECIMAL(10, 2),
  PRIMARY KEY (item_id) NOT ENFORCED
) WITH (
  'connector' = 'print'
);

INSERT INTO order_lines
SELECT i.item_id, o.order_id, o.status, c.name, c.city, s.name, p.title, p.brand, i.quantity, i.paid
FROM items i
JOIN orders o ON i.order_id = o.order_id
LEFT JOIN customers c ON o.customer_id = c.customer_id
LEFT JOIN shops s ON o.shop_id = s.shop_id
LEFT JOIN products p ON i.product_id = p.product_id
WHERE o.status <> 'cancelled';
