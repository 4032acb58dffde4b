@set type = hll; about = HyperLogLog sketch: how many different items?; space = 2400; row_cost = 1

@use type
@use typmod
@use builders; prefix = hll; row = item anycompatible; first = log2m integer; second = hash text

-- Citus splits an aggregate of this name across shards.

@set name = hll_add_agg; transition = hll_transition; does = same as hll_agg
@use aggregate; arguments = item anycompatible; final = hll_final_default
@use aggregate; arguments = item anycompatible, log2m integer; final = hll_final
@use aggregate; arguments = item anycompatible, log2m integer, hash text; final = hll_final

CREATE FUNCTION hll_count_final(internal) RETURNS bigint
	COST 100 @C@ 'sk_hll_count_final';
COMMENT ON FUNCTION hll_count_final(internal) IS 'aggregate final function';

@use aggregate; name = approx_count_distinct; arguments = item anycompatible;
	final = hll_count_final; does = estimated number of different items

CREATE FUNCTION hll_empty(log2m integer DEFAULT 14, hash text DEFAULT 'xxh3') RETURNS hll
	COST 10 @C@ 'sk_empty';
COMMENT ON FUNCTION hll_empty(integer, text) IS 'an empty sketch';

CREATE FUNCTION hll_count(sketch hll) RETURNS bigint
	COST 100 @C@ 'sk_hll_count';
COMMENT ON FUNCTION hll_count(hll) IS 'estimated number of different items';

CREATE FUNCTION hll_bounds(sketch hll, confidence float8 DEFAULT 0.95,
		OUT estimate bigint, OUT low bigint, OUT high bigint)
	COST 100 @C@ 'sk_hll_bounds';
COMMENT ON FUNCTION hll_bounds(hll, float8) IS 'the count, with a confidence interval';

