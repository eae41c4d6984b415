-- Joins orders to their items, from two files. The launcher sets DOVETAIL_HOME.
-- The item of order 1002 comes before its order, order 1003 has no items, and one item's order, 1004, never comes.

CREATE TABLE order_info (
  order_id   BIGINT,
  order_time TIMESTAMP(3),
  amount     DECIMAL(12, 2),
  receiver   STRING,
  address    STRING,
  PRIMARY KEY (order_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/orders/orders.jsonl',
  'format' = 'json'
);

CREATE TABLE order_product (
  order_id     BIGINT,
  product_id   BIGINT,
  product_name STRING,
  brand        STRING,
  price        DECIMAL(10, 2),
  paid         DECIMAL(10, 2),
  merchant     STRING,
  PRIMARY KEY (order_id, product_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = '${DOVETAIL_HOME}/examples/orders/items.jsonl',
  'format' = 'json'
);

SELECT o.*, p.product_name, p.brand, p.price, p.paid, p.merchant
FROM order_info o
LEFT JOIN order_product p ON o.order_id = p.order_id;
