name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    name: PostgreSQL ${{ matrix.postgresql }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04]
        postgresql: [14, 15, 16, 17, 18]
        include:
          - {os: ubuntu-24.04-arm, postgresql: 18}
    env:
      MAJOR: ${{ matrix.postgresql }}
    steps:
      - uses: actions/checkout@v4
      - name: Install PostgreSQL from its own apt repository, and the peers
        run: |
          sudo apt-get update
          sudo apt-get install -y postgresql-common
          sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          sudo apt-get install -y "postgresql-$MAJOR"{,-hll,-tdigest} \
            "postgresql-server-dev-$MAJOR" redis-server
      - run: make test COPT=-Werror PG_CONFIG="/usr/lib/postgresql/$MAJOR/bin/pg_config"
