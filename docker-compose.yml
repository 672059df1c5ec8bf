# The same server as `graphsim db start`, in Docker. See docs/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26.30
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?choose a password of 8 or more characters}"
      NEO4J_dbms_security_auth__enabled: "true"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_remote__content__hostname__whitelist: localhost,127.0.0.1
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; font-src 'self' data:; style-src 'self' 'unsafe-inline';
        connect-src 'self' ws://127.0.0.1:* ws://localhost:*; object-src 'none'; frame-ancestors 'none'
      NEO4J_server_directories_import: import
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_relationship__grouping__threshold: "8"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 5s
      retries: 30
    stop_grace_period: 1m

volumes:
  data:
